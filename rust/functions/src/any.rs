//! Functions of values whose class is not certain, and the casts from and to them.

use std::cell::RefCell;

use pigiron_columns::datum::{self, Value};
use pigiron_columns::{Column, Partial, Type};
use pigiron_keys::{hash_of_tuple, java_hash, write_field};
use pigiron_nested::datetime::DateTime;
use pigiron_nested::notation::Schema;
use pigiron_nested::printing::write_simple;
use pigiron_text::cast::{self, Cast};

use crate::answers::{Undecided, built, integers, required, unless_null};
use crate::dates::keys::{self, ZoneNumbers};
use crate::{Argument, Ask, Kernel};

/// The cast of a bytearray to the tuple, bag or map whose schema the second argument gives.
pub fn parse(arguments: &[Argument]) -> Option<Kernel> {
    let schema = Schema::read(&mut arguments[1].constant.as_ref()?.texts().get(0)?)?;
    Some(Box::new(move |arguments| {
        let texts = arguments[0].texts();
        built(texts.len(), |row, out| {
            Ok(unless_null(texts.get(row), |text| required(schema.parse(text, out)))?.is_some())
        })
    }))
}

/// The cast of what the schema calls a bytearray. Pig converts a real one with its loader's caster,
/// which is that of text if `reads_text`, and any other value by its class.
pub fn cast(to: Type, reads_text: bool) -> Kernel {
    Box::new(move |arguments| {
        let converted = built(arguments[0].len(), |row, out| match arguments[0].value(Type::Datum, row) {
            Value::Null => Ok(false),
            Value::Bytearray(_) if !reads_text => Err(Undecided),
            value @ (Value::Int(_) | Value::Long(_) | Value::Double(_) | Value::Boolean(_))
                if to == Type::Chararray =>
            {
                datum::write_with(datum::tag::CHARARRAY, out, |out| required(write_simple(value, out)))
                    .map(|()| true)
            }
            value => required(convert(value, to)).map(|value| value.write(out)).map(|()| true),
        });
        Partial { column: datum::unboxed(converted.column.texts(), to).column, ..converted }
    })
}

#[inline]
fn convert(value: Value, to: Type) -> Option<Value> {
    fn sure<T>(cast: Cast<T>) -> Option<T> {
        if let Cast::Value(number) = cast { Some(number) } else { None }
    }
    fn strictly<T: std::str::FromStr>(text: &[u8]) -> Option<T> {
        str::from_utf8(text).ok()?.parse().ok()
    }
    Some(match (value, to) {
        (Value::Chararray(_), Type::Chararray) | (Value::Boolean(_), Type::Boolean) => value,
        (Value::Bytearray(text), Type::Chararray) => Value::Chararray(str::from_utf8(text).ok()?.as_bytes()),
        (Value::Bytearray(text), Type::Int) => Value::Int(sure(cast::to_int(text))?),
        (Value::Bytearray(text), Type::Long) => Value::Long(sure(cast::to_long(text))?),
        (Value::Bytearray(text), Type::Float) => Value::Float(sure(cast::to_float(text))?),
        (Value::Bytearray(text) | Value::Chararray(text), Type::Double) => {
            Value::Double(sure(cast::to_double(text))?)
        }
        (Value::Chararray(text), Type::Int) => Value::Int(strictly::<i32>(text)?.into()),
        (Value::Chararray(text), Type::Long) => Value::Long(strictly(text)?),
        (Value::Chararray(text), Type::Float) => {
            Value::Float(strictly::<f32>(text).filter(|float| float.is_finite())?.into())
        }
        (Value::Int(integer) | Value::Long(integer), Type::Int) => Value::Int((integer as i32).into()),
        (Value::Int(integer) | Value::Long(integer), Type::Long) => Value::Long(integer),
        (Value::Int(integer) | Value::Long(integer), Type::Double) => Value::Double(integer as f64),
        (Value::Float(real) | Value::Double(real), Type::Double) => Value::Double(real),
        (Value::Float(real) | Value::Double(real), Type::Float) => Value::Float(real),
        (Value::Float(real) | Value::Double(real), Type::Long) => Value::Long(real as i64),
        (Value::Float(real) | Value::Double(real), Type::Int) => Value::Int((real as i32).into()),
        (Value::Int(integer) | Value::Long(integer), Type::Float) => Value::Float((integer as f32).into()),
        _ => return None,
    })
}

/// A key's hash in stock's shuffle, which wraps a lone key in a tuple if it is declared a bytearray.
pub fn hash(is_wrapped: bool, ask: &Ask) -> Kernel {
    let zones = RefCell::new(ZoneNumbers::new(ask, "chronologyHash"));
    let hash = move |value: datum::Datum| {
        let hash =
            java_hash(value.value()).or_else(|| keys::hash(DateTime::read(value)?, &mut zones.borrow_mut()));
        required(hash).map(|hash| if is_wrapped { hash_of_tuple([hash].into_iter()) } else { hash })
    };
    Box::new(move |arguments| integers(arguments[0].texts().datums().map(|value| unless_null(value, &hash))))
}

/// The bytes by which stock's shuffle sorts a field of a key.
pub fn serialised(arguments: &[Column]) -> Partial {
    built(arguments[0].len(), |row, out| match arguments[0].value(Type::Datum, row) {
        Value::Null => Ok(false),
        Value::Other(other) if other.tag() == datum::tag::DATETIME => {
            required(DateTime::read(other)).map(|time| keys::write_field(time, out)).map(|()| true)
        }
        value => required(write_field(value, out)).map(|()| true),
    })
}

/// The same for a whole key that is a datetime.
pub fn serialised_key(ask: &Ask) -> Kernel {
    let zones = RefCell::new(ZoneNumbers::new(ask, "endOfKey"));
    Box::new(move |arguments| {
        let (values, zones) = (arguments[0].texts(), &mut *zones.borrow_mut());
        built(values.len(), |row, out| {
            let write = |value| {
                required(DateTime::read(datum::Datum(value)).and_then(|time| keys::write(time, zones, out)))
            };
            Ok(unless_null(values.get(row), write)?.is_some())
        })
    })
}
