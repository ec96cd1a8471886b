//! Functions of maps.

use std::collections::HashSet;

use pigiron_columns::datum::{self, Datum, Items, Value, tag};
use pigiron_columns::{Column, Partial, Span, Type};
use pigiron_nested::hash_map;

use crate::Kernel;
use crate::answers::{built, ensure, required};
use crate::bags::{tuples, write_single};

/// `map#key`, whose key is a constant.
pub fn look_up(arguments: &[Column]) -> Partial {
    let (maps, mut key, mut undecided) = (arguments[0].texts(), Vec::new(), Vec::new());
    if !maps.is_empty() {
        arguments[1].value(Type::Chararray, 0).write(&mut key);
    }
    // Keys of one length mostly differ in their last byte, which saves a call of memcmp.
    let is_sought =
        |other: Datum| other.0.len() == key.len() && other.0.last() == key.last() && other.0 == key;
    let spans = (0..).zip(maps.datums()).map(|(row, map)| {
        undecided.extend(map.is_some_and(|map| map.tag() != tag::MAP).then_some(row));
        let entry = map
            .filter(|map| map.tag() == tag::MAP)
            .and_then(|map| map.entries().find(|entry| is_sought(entry.0)));
        entry.map_or(Span::NULL, |(_, value)| maps.span_of(value))
    });
    Partial { column: Column::Texts(maps.with_spans(spans.collect())), undecided }
}

/// TOMAP, of keys and values in turn or of one bag of pairs.
pub fn to_map(types: Vec<Type>) -> Kernel {
    Box::new(move |arguments| {
        let (mut fields, mut maps) = (Vec::new(), hash_map::Writer::default());
        built(arguments[0].len(), |row, out| {
            fields.clear();
            if let [bags] = arguments {
                for pair in tuples(Datum(required(bags.texts().get(row))?))? {
                    ensure(pair.items().count() == 2)?;
                    fields.extend_from_slice(pair.payload());
                }
            } else {
                arguments
                    .iter()
                    .zip(&types)
                    .for_each(|(column, &of)| column.value(of, row).write(&mut fields));
            }
            required(maps.write(Items(&fields), hash_map::USUAL_CAPACITY, out)).map(|()| true)
        })
    })
}

/// What a function lists of a map.
#[derive(Clone, Copy, PartialEq)]
pub enum Listed {
    Keys,
    Values,
    DistinctValues,
}

/// KEYSET, VALUELIST and VALUESET.
pub fn list(listed: Listed) -> Kernel {
    Box::new(move |arguments| {
        let (maps, mut seen) = (arguments[0].texts(), HashSet::new());
        built(maps.len(), |row, out| {
            let Some(map) = maps.get(row).map(Datum) else { return Ok(false) };
            ensure(map.tag() == tag::MAP)?;
            seen.clear();
            let start = datum::open(tag::BAG, out);
            for item in map.entries().map(|(key, value)| if listed == Listed::Keys { key } else { value }) {
                ensure(listed != Listed::Keys || item.tag() == tag::CHARARRAY)?;
                // Only simple values are equal just when their bytes are.
                ensure(listed != Listed::DistinctValues || !matches!(item.value(), Value::Other(_)))?;
                if listed != Listed::DistinctValues || seen.insert(item.0) {
                    write_single(Value::Other(item), out);
                }
            }
            datum::close(start, out);
            Ok(true)
        })
    })
}
