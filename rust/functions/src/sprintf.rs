//! SPRINTF with a constant format of `%s`, `%d`, `%x` and `%f`, their widths, and the flags `-+0,`.

use std::io::Write;
use std::iter::repeat_n;

use pigiron_columns::datum::Value;
use pigiron_nested::printing::write_simple;
use pigiron_text::print::write_integer;

use crate::answers::{built, required};
use crate::decimal::{HALF_UP, rounded};
use crate::jvm::{Ask, affirms};
use crate::{Argument, Kernel};

#[derive(Default)]
struct Conversion {
    /// The text that comes before it.
    prefix: Vec<u8>,
    is_left_aligned: bool,
    has_plus: bool,
    has_zeros: bool,
    has_commas: bool,
    width: usize,
    precision: Option<usize>,
    letter: u8,
}

pub fn sprintf(arguments: &[Argument], ask: &Ask) -> Option<Kernel> {
    let (conversions, suffix) = parse(arguments[0].text()?.as_bytes())?;
    if conversions.len() >= arguments.len() || !affirms(ask, "hasEnglishNumbers") {
        return None;
    }
    let types: Vec<_> = arguments.iter().map(|argument| argument.of).collect();
    Some(Box::new(move |arguments| {
        built(arguments[0].len(), |row, out| {
            if arguments.iter().any(|column| column.is_null(row)) {
                return Ok(false);
            }
            for (conversion, index) in conversions.iter().zip(1..) {
                out.extend_from_slice(&conversion.prefix);
                required(conversion.write(arguments[index].value(types[index], row), out))?;
            }
            out.extend_from_slice(&suffix);
            Ok(true)
        })
    }))
}

/// The conversions, and the text after the last.
fn parse(mut format: &[u8]) -> Option<(Vec<Conversion>, Vec<u8>)> {
    let (mut conversions, mut text) = (Vec::new(), Vec::new());
    while let Some(&byte) = format.split_off_first() {
        if byte != b'%' || format.strip_prefix(b"%").map(|rest| format = rest).is_some() {
            text.push(byte);
        } else {
            conversions
                .push(Conversion { prefix: std::mem::take(&mut text), ..Conversion::parse(&mut format)? });
        }
    }
    Some((conversions, text))
}

/// Takes the digits of a small number.
fn number(format: &mut &[u8]) -> Option<usize> {
    let digits = format.split_off(..format.iter().take_while(|byte| byte.is_ascii_digit()).count())?;
    str::from_utf8(digits).ok()?.parse::<u8>().ok().map(usize::from)
}

impl Conversion {
    /// Takes what follows a percent sign. `None` also for whatever Java refuses.
    fn parse(format: &mut &[u8]) -> Option<Self> {
        let mut it = Self::default();
        loop {
            let flag = match format.first()? {
                b'-' => &mut it.is_left_aligned,
                b'+' => &mut it.has_plus,
                b'0' => &mut it.has_zeros,
                b',' => &mut it.has_commas,
                _ => break,
            };
            (!std::mem::replace(flag, true)).then(|| format.split_off_first())?;
        }
        if format.first()?.is_ascii_digit() {
            it.width = number(format)?;
        }
        if let Some(rest) = format.strip_prefix(b".") {
            *format = rest;
            it.precision = Some(number(format)?);
        }
        it.letter = *format.split_off_first()?;
        let suits_letter = match it.letter {
            b's' => !(it.has_plus || it.has_commas || it.has_zeros) && it.precision.is_none(),
            b'x' => !(it.has_plus || it.has_commas) && it.precision.is_none(),
            b'd' => it.precision.is_none(),
            letter => letter == b'f',
        };
        let paddings = usize::from(it.is_left_aligned) + usize::from(it.has_zeros);
        (suits_letter && paddings <= it.width.min(1)).then_some(it)
    }

    fn write(&self, value: Value, out: &mut Vec<u8>) -> Option<()> {
        let start = out.len();
        let mut write_sign =
            |is_negative| out.extend(if is_negative { Some(b'-') } else { self.has_plus.then_some(b'+') });
        match (self.letter, value) {
            (b'd', Value::Int(integer) | Value::Long(integer)) => write_sign(integer < 0),
            (b'f', Value::Float(real) | Value::Double(real)) => write_sign(real.is_sign_negative()),
            _ => {}
        }
        let after_sign = out.len();
        match (self.letter, value) {
            (b's', Value::Chararray(text) | Value::Bytearray(text)) => {
                out.extend_from_slice(str::from_utf8(text).ok()?.as_bytes())
            }
            (b's', _) => write_simple(value, out)?,
            (b'x', Value::Int(int)) => write!(out, "{:x}", int as i32).ok()?,
            (b'x', Value::Long(long)) => write!(out, "{long:x}").ok()?,
            (b'd', Value::Int(integer) | Value::Long(integer)) => write_integer(integer.checked_abs()?, out),
            (b'f', Value::Float(real) | Value::Double(real)) => {
                write_fixed(real, self.precision.unwrap_or(6), out)?
            }
            _ => return None,
        }
        if self.has_commas {
            let whole = out[after_sign..].iter().take_while(|byte| byte.is_ascii_digit()).count();
            (3..whole).step_by(3).for_each(|from_end| out.insert(after_sign + whole - from_end, b','));
        }
        if self.width > 0 {
            let missing =
                self.width.saturating_sub(str::from_utf8(&out[start..]).ok()?.encode_utf16().count());
            let at = if self.is_left_aligned {
                out.len()
            } else if self.has_zeros {
                after_sign
            } else {
                start
            };
            out.splice(at..at, repeat_n(if self.has_zeros { b'0' } else { b' ' }, missing));
        }
        Some(())
    }
}

/// Appends the magnitude of `value` with so many decimal places.
fn write_fixed(value: f64, places: usize, out: &mut Vec<u8>) -> Option<()> {
    let (digits, exponent) = rounded(value, places as i32, HALF_UP)?;
    let start = out.len();
    if digits > 0 {
        write_integer(digits as i64, out);
        out.extend(repeat_n(b'0', (exponent + places as i32) as usize));
    }
    let missing = (places + 1).saturating_sub(out.len() - start);
    out.splice(start..start, repeat_n(b'0', missing));
    if places > 0 {
        out.insert(out.len() - places, b'.');
    }
    Some(())
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_format_that_java_refuses_has_no_kernel() {
        for format in "%|%-d|%0d|%-05d|%05s|%+s|%,x|%+x|%.2d|%.f|%--5d|%q|%5".split('|') {
            assert!(super::parse(format.as_bytes()).is_none(), "{format}");
        }
    }
}
