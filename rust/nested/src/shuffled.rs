//! What stock Pig's shuffle does to a value: a datetime keeps only its offset, and a map is rebuilt
//! in a table of another size.

use pigiron_columns::datum::{self, Datum, Items, tag};
use pigiron_columns::{Column, Partial, Texts, TextsBuilder};

use crate::datetime::DateTime;
use crate::hash_map;

/// The values as they leave that shuffle.
pub fn shuffled(values: &Texts) -> Partial {
    if !values.datums().flatten().any(may_change) {
        return Column::Texts(values.clone()).into();
    }
    let (mut changed, mut undecided) =
        (TextsBuilder::with_capacity(values.len(), values.text_bytes()), Vec::new());
    for (row, value) in (0..).zip(values.datums()) {
        match value {
            Some(value) if changed.push_with(|out| write(value, out)).is_none() => undecided.push(row),
            Some(_) => {}
            None => changed.push(None),
        }
    }
    Partial { column: Column::Texts(changed.finish()), undecided }
}

fn may_change(value: Datum) -> bool {
    match value.tag() {
        tag::TUPLE | tag::BAG => value.items().any(may_change),
        other => matches!(other, tag::MAP | tag::DATETIME | tag::RUN),
    }
}

fn write(value: Datum, out: &mut Vec<u8>) -> Option<()> {
    let write_items = |out: &mut Vec<u8>| value.items().try_for_each(|item| write(item, out));
    match value.tag() {
        tag::TUPLE | tag::BAG => datum::write_with(value.tag(), out, write_items)?,
        tag::MAP => {
            let mut changed = Vec::with_capacity(value.0.len());
            write_items(&mut changed)?;
            hash_map::Writer::default().write(Items(&changed), value.entries().count(), out)?;
        }
        tag::DATETIME => DateTime::read(value)?.without_zone().write(out),
        tag::RUN => return None,
        _ => out.extend_from_slice(value.0),
    }
    Some(())
}
