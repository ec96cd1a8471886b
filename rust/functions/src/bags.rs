//! Functions of bags and tuples. A bag that has runs in files is left to the JVM, which reads it lazily.

use std::collections::HashSet;

use pigiron_columns::datum::{self, Datum, Value, tag};
use pigiron_columns::{Column, Partial, Type};
use pigiron_keys::java_hash;
use pigiron_nested::hash_map;
use pigiron_nested::printing::write_simple;

use crate::Kernel;
use crate::answers::{Undecided, built, ensure, integers, required, unless_null};

/// The tuples of a bag that has them all in memory.
pub fn tuples(bag: Datum<'_>) -> Result<impl Iterator<Item = Datum<'_>>, Undecided> {
    ensure(bag.is_small_bag() && bag.items().all(|tuple| tuple.tag() == tag::TUPLE))?;
    Ok(bag.items())
}

/// The number of items in a value that has the tag `of`.
fn count(value: Datum, of: u8) -> Result<i64, Undecided> {
    ensure(value.tag() == of)?;
    let items: i64 = value.items().map(Datum::rows).sum();
    Ok(if of == tag::MAP { items / 2 } else { items })
}

/// SIZE of a bag, a tuple or a map, as `of` says.
pub fn size(of: u8) -> Kernel {
    Box::new(move |arguments| {
        integers(arguments[0].texts().datums().map(|value| unless_null(value, |value| count(value, of))))
    })
}

/// COUNT_STAR, which fails on a null.
pub fn count_all(arguments: &[Column]) -> Partial {
    integers(arguments[0].texts().datums().map(|bag| count(required(bag)?, tag::BAG).map(Some)))
}

/// IsEmpty, which fails on a null.
pub fn is_empty(arguments: &[Column]) -> Partial {
    integers(arguments[0].texts().datums().map(|value| {
        let value = required(value.filter(|value| matches!(value.tag(), tag::BAG | tag::MAP)))?;
        Ok(Some(value.payload().is_empty()))
    }))
}

/// TOBAG, which wraps each argument that is not a tuple.
pub fn to_bag(types: Vec<Type>) -> Kernel {
    Box::new(move |arguments| {
        built(arguments[0].len(), |row, out| {
            let start = datum::open(tag::BAG, out);
            for (column, &of) in arguments.iter().zip(&types) {
                match column.value(of, row) {
                    Value::Other(tuple) if tuple.tag() == tag::TUPLE => out.extend_from_slice(tuple.0),
                    value => write_single(value, out),
                }
            }
            datum::close(start, out);
            Ok(true)
        })
    })
}

/// Appends a tuple of one field.
#[inline(always)]
pub fn write_single(value: Value, out: &mut Vec<u8>) {
    datum::write_with(tag::TUPLE, out, |out| value.write(out));
}

/// BagToString. As in Pig, no delimiter comes before the first character.
pub fn to_string(arguments: &[Column]) -> Partial {
    let (bags, delimiters) = (arguments[0].texts(), arguments.get(1).map(Column::texts));
    built(bags.len(), |row, out| {
        let Some(bag) = bags.get(row).map(Datum) else { return Ok(false) };
        let (delimiter, start) =
            (required(delimiters.map_or(Some(&b"_"[..]), |all| all.get(row)))?, out.len());
        for field in tuples(bag)?.flat_map(Datum::items) {
            if out.len() > start {
                out.extend_from_slice(delimiter);
            }
            match field.value() {
                Value::Null => out.extend(b"null"),
                // Two halves of a surrogate pair would have to become one character.
                Value::Chararray(text) if !text.contains(&0xED) => out.extend_from_slice(text),
                Value::Bytearray(bytes) if bytes.is_ascii() => out.extend_from_slice(bytes),
                value => required(write_simple(value, out))?,
            }
        }
        Ok(true)
    })
}

/// BagToTuple.
pub fn to_tuple(arguments: &[Column]) -> Partial {
    let bags = arguments[0].texts();
    built(bags.len(), |row, out| {
        let Some(tuples) = bags.get(row).map(Datum).map(tuples).transpose()? else { return Ok(false) };
        datum::write_with(tag::TUPLE, out, |out| {
            tuples.for_each(|tuple| out.extend_from_slice(tuple.payload()))
        });
        Ok(true)
    })
}

type OrderedSet<'a> = (HashSet<&'a [u8]>, Vec<&'a [u8]>);

/// A bag's distinct tuples, as a set and in the order of the `HashSet` that Pig puts them in.
fn hash_set(bag: Option<&[u8]>) -> Result<OrderedSet<'_>, Undecided> {
    let (mut set, mut distinct, mut hashes) = (HashSet::new(), Vec::new(), Vec::new());
    for tuple in tuples(Datum(required(bag)?))?.filter(|tuple| set.insert(tuple.0)) {
        distinct.push(tuple.0);
        hashes.push(required(java_hash(tuple.value()))?);
    }
    let order = required(hash_map::order(&hashes, hash_map::USUAL_CAPACITY))?;
    Ok((set, order.into_iter().map(|tuple| distinct[tuple]).collect()))
}

/// SUBTRACT, or DIFF if `is_symmetric`.
pub fn difference(is_symmetric: bool) -> Kernel {
    Box::new(move |arguments| {
        built(arguments[0].len(), |row, out| {
            let sets = [hash_set(arguments[0].texts().get(row))?, hash_set(arguments[1].texts().get(row))?];
            let only_in = |side: usize| {
                sets[side].1.iter().filter(|tuple| !sets[1 - side].0.contains(**tuple)).collect::<Vec<_>>()
            };
            let tuples = (0..=usize::from(is_symmetric)).flat_map(only_in);
            datum::write_with(tag::BAG, out, |out| tuples.for_each(|tuple| out.extend_from_slice(tuple)));
            Ok(true)
        })
    })
}

/// The bags that CUBE and ROLLUP flatten. Each mask has a bit for each dimension that it rolls up, and
/// the last dimension has the lowest.
pub fn dimensions(types: Vec<Type>, masks: Vec<u32>) -> Kernel {
    Box::new(move |arguments| {
        built(arguments[0].len(), |row, out| {
            let start = datum::open(tag::BAG, out);
            for mask in &masks {
                let start = datum::open(tag::TUPLE, out);
                for ((column, &of), bit) in arguments.iter().zip(&types).zip((0..types.len()).rev()) {
                    match column.value(of, row) {
                        _ if mask >> bit & 1 == 1 => Value::Null.write(out),
                        Value::Null => Value::Chararray(b"unknown").write(out),
                        value => value.write(out),
                    }
                }
                datum::close(start, out);
            }
            datum::close(start, out);
            Ok(true)
        })
    })
}
