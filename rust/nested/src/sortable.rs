//! Any value as bytes that are equal, and sort, as Pig compares the values. This is how a datum
//! becomes a key. A value's bytes never begin with another's.

use std::io;

use pigiron_columns::datum::{Datum, Items, Value, tag};
use pigiron_columns::order::{rank_real, rank_utf16};
use pigiron_columns::{Texts, TextsBuilder};

use crate::RunStore;
use crate::datetime::DateTime;

/// The bytes of each value. A null stays null.
pub fn sortable(values: &Texts, store: &dyn RunStore) -> io::Result<Texts> {
    let mut keys = TextsBuilder::with_capacity(values.len(), values.text_bytes());
    for value in values.datums() {
        match value {
            Some(value) => keys.push_with(|out| write(value, store, out))?,
            None => keys.push(None),
        }
    }
    Ok(keys.finish())
}

/// Pig orders values of different types by their types' numbers.
fn write(value: Datum, store: &dyn RunStore, out: &mut Vec<u8>) -> io::Result<()> {
    out.push(value.tag());
    match (value.value(), value.tag()) {
        (Value::Null, _) => {}
        (Value::Boolean(truth), _) => out.push(truth.into()),
        (Value::Int(integer) | Value::Long(integer), _) => write_integer(integer, out),
        (Value::Float(real) | Value::Double(real), _) => write_integer(rank_real(real), out),
        (Value::Chararray(text), _) => write_ended(text.iter().map(|&byte| rank_utf16(byte)), out),
        (_, tag::DATETIME) => write_integer(DateTime::read(value).map_or(0, |time| time.millis), out),
        (_, tag::BIGINTEGER | tag::BIGDECIMAL) => write_decimal(value.payload(), out),
        (_, tag::TUPLE) => {
            out.extend((value.items().count() as u32).to_be_bytes());
            value.items().try_for_each(|field| write(field, store, out))?;
        }
        (_, tag::BAG | tag::MAP) => write_sorted(value, store, out)?,
        _ => write_ended(value.payload().iter().copied(), out),
    }
    Ok(())
}

fn write_integer(integer: i64, out: &mut Vec<u8>) {
    out.extend((integer ^ i64::MIN).to_be_bytes());
}

/// The end is two zeros, so a zero inside is followed by another byte.
fn write_ended(bytes: impl Iterator<Item = u8>, out: &mut Vec<u8>) {
    for byte in bytes {
        out.push(byte);
        if byte == 0 {
            out.push(1);
        }
    }
    out.extend([0, 0]);
}

/// The sign, the magnitude, and then the digits. Trailing zeros do not count, as in `compareTo`.
fn write_decimal(text: &[u8], out: &mut Vec<u8>) {
    let text = String::from_utf8_lossy(text);
    let (number, exponent) =
        text.trim_start_matches('-').split_once('E').unwrap_or((text.trim_start_matches('-'), "0"));
    let (whole, fraction) = number.split_once('.').unwrap_or((number, ""));
    let all = [whole, fraction].concat();
    let digits = all.trim_start_matches('0');
    if digits.is_empty() {
        return out.push(1);
    }
    let flip = -i64::from(text.starts_with('-'));
    out.push(if flip == 0 { 2 } else { 0 });
    write_integer((digits.len() as i64 - fraction.len() as i64 + exponent.parse().unwrap_or(0)) ^ flip, out);
    out.extend(digits.trim_end_matches('0').bytes().chain(*b" ").map(|digit| digit ^ flip as u8));
}

/// Pig compares bags and maps by their size, and then by their sorted contents.
fn write_sorted(value: Datum, store: &dyn RunStore, out: &mut Vec<u8>) -> io::Result<()> {
    let mut keys = Vec::new();
    let mut add = |parts: &[Datum]| {
        let mut key = Vec::new();
        parts.iter().try_for_each(|&part| write(part, store, &mut key)).map(|()| keys.push(key))
    };
    if value.tag() == tag::MAP {
        value.entries().try_for_each(|(key, value)| add(&[key, value]))?;
    } else {
        value.items().try_for_each(|item| match item.tag() {
            tag::RUN => Items(&store.load(item)?).try_for_each(|tuple| add(&[tuple])),
            _ => add(&[item]),
        })?;
    }
    keys.sort();
    out.extend((keys.len() as u32).to_be_bytes());
    out.extend(keys.concat());
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn decimals_sort_by_value_whatever_their_scale() {
        let key = |text: &str| {
            let mut out = Vec::new();
            write_decimal(text.as_bytes(), &mut out);
            out
        };
        let ascending =
            ["-1E+3", "-12.5", "-12", "-1E-7", "0.00", "1.2E-7", "0.05", "1", "1.01", "10", "2E+1"];
        assert!(ascending.map(key).is_sorted_by(|a, b| a < b));
        assert_eq!(["1.0", "0", "1E+2"].map(key), ["1.000", "0E-9", "100"].map(key));
    }
}
