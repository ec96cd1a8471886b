//! Sizes the map tasks that only feed our own shuffles, whose number nobody can see.
//!
//! Such a task is done with a block before its JVM has warmed up. So it takes as many blocks as fill
//! its sort buffer once, but never so many that it would take longer than one of stock's tasks.

use crate::{Context, Source, Stage};

/// A native task is about this many times as fast as stock's, and half that if it waits for a
/// remote store or for a codec.
pub(crate) const SPEED_UP: u64 = 8;
/// Hadoop fills this much of the buffer, and the sample may be too low.
const USABLE_SHARE: f64 = 0.8;
const LEAST_BUFFER_BYTES: u64 = 16 << 20;

/// What one map task takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TaskSize {
    /// The bytes of its input, as they are stored.
    pub input_bytes: u64,
    /// The bytes of its sort buffer.
    pub sort_buffer: u64,
}

/// On MapReduce the senders of one shuffle are one job, so they all get the same size or none.
pub fn size(stages: &mut [Stage], context: &Context) {
    for stage in 0..stages.len() {
        let Source::Shuffle { senders, .. } = &stages[stage].source else { continue };
        let senders = senders.clone();
        let costs: Option<Vec<_>> = senders.iter().map(|&sender| cost(&stages[sender], context)).collect();
        let size = costs.and_then(|costs| common_size(&costs, context));
        senders.into_iter().for_each(|sender| stages[sender].task_size = size);
    }
}

struct Cost {
    /// The bytes that are sent for each that is read.
    share: f64,
    all_bytes: u64,
    least_bytes: u64,
    most_bytes: u64,
}

fn cost(stage: &Stage, context: &Context) -> Option<Cost> {
    let Source::Load { load, is_merged: false } = stage.source else { return None };
    let (load, exchange) = (&context.loads[load], stage.plan.exchange(stage.plan.outputs[0])?);
    let (all_bytes, least_bytes) = (load.size.bytes, load.split_bytes?);
    // An input of one split is one task whatever it costs.
    let sent =
        exchange.cheap_bytes.or((load.size.is_known && all_bytes <= least_bytes).then_some(all_bytes))?;
    let is_quick = load.is_near && load.text_bytes() == all_bytes;
    let most_bytes = least_bytes * if is_quick { SPEED_UP } else { SPEED_UP / 2 };
    Some(Cost { share: sent as f64 / all_bytes.max(1) as f64, all_bytes, least_bytes, most_bytes })
}

fn common_size(costs: &[Cost], context: &Context) -> Option<TaskSize> {
    let room = USABLE_SHARE * context.sort_buffer[1] as f64;
    let several = costs.iter().filter(|cost| cost.all_bytes > cost.least_bytes);
    let fitting = |cost: &Cost| ((room / cost.share) as u64).clamp(cost.least_bytes, cost.most_bytes);
    let input_bytes = several.map(fitting).min()?;
    let needed = |cost: &Cost| (cost.share * cost.all_bytes.min(input_bytes) as f64 / USABLE_SHARE) as u64;
    let [given, most] = context.sort_buffer;
    let least = if given == most { given } else { LEAST_BUFFER_BYTES };
    Some(TaskSize { input_bytes, sort_buffer: costs.iter().map(needed).max()?.clamp(least, most) })
}
