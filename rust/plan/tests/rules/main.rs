//! What the rules make of small plans, as the stages that come out.

mod bags;
mod branches;
mod builder;
mod exchanges;
mod joins;
mod script;
mod tasks;
mod values;

use pigiron_plan::Layout;

const FREE: Layout = Layout { parallel: None, is_visible: false };
const VISIBLE: Layout = Layout { parallel: None, is_visible: true };

const KB: u64 = 1 << 10;
const MB: u64 = 1 << 20;
const GB: u64 = 1 << 30;

fn parallel(reducers: u32, layout: Layout) -> Layout {
    Layout { parallel: Some(reducers), ..layout }
}
