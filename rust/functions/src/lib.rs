//! Pig's built-in functions and its MATCHES operator, on whole columns.
//!
//! A kernel answers only where the answer is the same in Pig 0.17 and 0.18 and on every JDK from 8 up.
//! Any other row, and so every row on which Pig would warn or throw, is left undecided for Pig's own
//! class. To add a function, write its kernel and give it a line in [`kernel`].

mod answers;
mod case;
mod math;
mod pattern;
mod search;
mod text;
mod utf16;

use pigiron_columns::Type::{Bytearray, Chararray, Double, Float, Int, Long};
use pigiron_columns::{Column, Partial, Type};

/// What is known about an argument before any row is seen.
#[derive(Debug)]
pub struct Argument {
    /// Its type.
    pub of: Type,
    /// Its value, as one row, if the script gives a constant.
    pub constant: Option<Column>,
}

/// Computes a function from one full column for each argument, constants too.
pub type Kernel = Box<dyn Fn(&[Column]) -> Partial>;

/// The kernel for a call, or `None` if the JVM has to compute every row.
///
/// `name` is `matches`, `parseDouble` or the class that Pig resolved, which must have no constructor arguments.
/// UPPER and LOWER assume a default locale other than Turkish, Azeri and Lithuanian.
pub fn kernel(name: &str, arguments: &[Argument]) -> Option<Kernel> {
    let name = if matches!(name, "matches" | "parseDouble") {
        name
    } else {
        name.strip_prefix("org.apache.pig.builtin.")?
    };
    let types: Vec<Type> = arguments.iter().map(|argument| argument.of).collect();
    let only = |of| types.iter().all(|&other| other == of);
    Some(match (name, types.as_slice()) {
        ("matches", [Chararray, Chararray]) => pattern::matches(arguments)?,
        ("REGEX_EXTRACT", [Chararray, Chararray, Int]) => pattern::extract(arguments)?,
        ("REPLACE", [Chararray, Chararray, Chararray]) => pattern::replace(arguments)?,

        ("SUBSTRING", [Chararray, Int, Int]) => Box::new(text::substring),
        ("TRIM", [Chararray]) => Box::new(text::trim),
        ("LTRIM", [Chararray]) => Box::new(text::trim_left),
        ("RTRIM", [Chararray]) => Box::new(text::trim_right),
        ("StringConcat", [_, ..]) if only(Chararray) => Box::new(text::concat),
        ("CONCAT", [_, ..]) if only(Bytearray) => Box::new(text::concat_bytes),
        ("StringSize", [Chararray]) => Box::new(text::size),
        ("SIZE", [Bytearray]) => Box::new(text::size_in_bytes),
        ("TextLoader", [Bytearray]) => Box::new(text::decode_line),

        ("INDEXOF", [Chararray, Chararray] | [Chararray, Chararray, Int]) => Box::new(search::index_of),
        ("LAST_INDEX_OF", [Chararray, Chararray]) => Box::new(search::last_index_of),
        ("STARTSWITH", [Chararray, Chararray]) => Box::new(search::starts_with),
        ("ENDSWITH", [Chararray, Chararray]) => Box::new(search::ends_with),

        ("UPPER", [Chararray]) => Box::new(case::upper),
        ("LOWER", [Chararray]) => Box::new(case::lower),
        ("UCFIRST", [Chararray]) => Box::new(case::upper_first),
        ("LCFIRST", [Chararray]) => Box::new(case::lower_first),
        ("EqualsIgnoreCase", [Chararray, Chararray]) => Box::new(case::equals_ignore_case),

        ("parseDouble", [Bytearray]) => Box::new(math::parse_double),
        ("IntAbs", [Int]) => Box::new(math::int_abs),
        ("LongAbs", [Long]) => Box::new(math::long_abs),
        ("FloatAbs", [Float]) => Box::new(math::float_abs),
        ("DoubleAbs", [Double]) => math::of_double(f64::abs),
        ("ABS", [Bytearray]) => Box::new(math::untyped_abs),
        ("FloatRound", [Float]) => Box::new(math::float_round),
        ("DoubleRound", [Double]) => Box::new(math::double_round),
        ("ROUND", [Bytearray]) => Box::new(math::untyped_round),
        ("FLOOR", [Double]) => math::of_double(f64::floor),
        ("CEIL", [Double]) => math::of_double(f64::ceil),
        ("SQRT", [Double]) => math::of_double(f64::sqrt),
        ("ConstantSize", [Int | Long | Float | Double]) => Box::new(math::size),
        _ => return None,
    })
}
