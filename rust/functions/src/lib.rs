//! Pig's built-in functions and its MATCHES operator, on whole columns.
//!
//! A kernel answers only where the answer is the same in Pig 0.17 and 0.18 and on every JDK from 8 up.
//! Any other row, and so every row on which Pig would warn or throw, is left undecided for Pig's own
//! class. To add a function, write its kernel and give it a line in [`kernel`].

mod answers;
mod any;
mod bags;
mod case;
mod dates;
mod decimal;
mod jvm;
mod maps;
mod math;
mod pattern;
mod search;
mod sprintf;
mod text;
mod tokens;
mod utf16;

use pigiron_columns::Type::{Bytearray, Chararray, Datum, Double, Float, Int, Long};
use pigiron_columns::datum::tag;
use pigiron_columns::{Column, Partial, Type};

pub use crate::jvm::Ask;

/// What is known about an argument before any row is seen.
#[derive(Debug)]
pub struct Argument {
    /// Its type.
    pub of: Type,
    /// Its value, as one row, if the script gives a constant.
    pub constant: Option<Column>,
}

impl Argument {
    fn text(&self) -> Option<&str> {
        str::from_utf8(self.constant.as_ref()?.texts().get(0)?).ok()
    }
}

/// With more dimensions than this, one row's bag would be too large to build here.
const MOST_DIMENSIONS: usize = 10;

/// Computes a function from one full column for each argument, constants too.
pub type Kernel = Box<dyn Fn(&[Column]) -> Partial>;

/// The kernel for a call, or `None` if the JVM has to compute every row.
///
/// `name` is the class that Pig resolved, which must have no constructor arguments, or our own word for one
/// of Pig's operators after a colon.
/// UPPER and LOWER assume a default locale other than Turkish, Azeri and Lithuanian.
pub fn kernel(name: &str, arguments: &[Argument], ask: &Ask) -> Option<Kernel> {
    let name = name.strip_prefix("org.apache.pig.builtin.").or(name.starts_with(':').then_some(name))?;
    let types: Vec<Type> = arguments.iter().map(|argument| argument.of).collect();
    let count = types.len();
    let only = |of| types.iter().all(|&other| other == of);
    Some(match (name, types.as_slice()) {
        (":matches", [Chararray, Chararray]) => pattern::matches(arguments)?,
        ("REGEX_EXTRACT", [Chararray, Chararray, Int]) => pattern::extract(arguments)?,
        ("REPLACE", [Chararray, Chararray, Chararray]) => pattern::replace(arguments)?,

        ("SUBSTRING", [Chararray, Int, Int]) => Box::new(text::substring),
        ("TRIM", [Chararray]) => Box::new(text::trim),
        ("LTRIM", [Chararray]) => Box::new(text::trim_left),
        ("RTRIM", [Chararray]) => Box::new(text::trim_right),
        ("StringConcat", [_, ..]) if only(Chararray) => Box::new(text::concat),
        ("CONCAT", [_, ..]) if only(Bytearray) => Box::new(text::concat_bytes),
        ("SPRINTF", [Chararray, ..]) => sprintf::sprintf(arguments, ask)?,
        ("StringSize", [Chararray]) => Box::new(text::size),
        ("SIZE", [Bytearray]) => Box::new(text::size_in_bytes),
        (":decodeLine", [Bytearray]) => Box::new(text::decode_line),

        ("INDEXOF", [Chararray, Chararray] | [Chararray, Chararray, Int]) => Box::new(search::index_of),
        ("LAST_INDEX_OF", [Chararray, Chararray]) => Box::new(search::last_index_of),
        ("STARTSWITH", [Chararray, Chararray]) => Box::new(search::starts_with),
        ("ENDSWITH", [Chararray, Chararray]) => Box::new(search::ends_with),

        ("UPPER", [Chararray]) => Box::new(case::upper),
        ("LOWER", [Chararray]) => Box::new(case::lower),
        ("UCFIRST", [Chararray]) => Box::new(case::upper_first),
        ("LCFIRST", [Chararray]) => Box::new(case::lower_first),
        ("EqualsIgnoreCase", [Chararray, Chararray]) => Box::new(case::equals_ignore_case),

        (":parseDouble", [Bytearray]) => Box::new(math::parse_double),
        ("IntAbs", [Int]) => Box::new(math::int_abs),
        ("LongAbs", [Long]) => Box::new(math::long_abs),
        ("FloatAbs", [Float]) => Box::new(math::float_abs),
        ("DoubleAbs", [Double]) => math::of_double(f64::abs),
        ("ABS", [Bytearray]) => Box::new(math::untyped_abs),
        ("FloatRound", [Float]) => Box::new(math::float_round),
        ("DoubleRound", [Double]) => Box::new(math::double_round),
        ("ROUND", [Bytearray]) => Box::new(math::untyped_round),
        ("FloatRoundTo", [Float, Int] | [Float, Int, Int]) => decimal::round_to(true),
        ("DoubleRoundTo", [Double, Int] | [Double, Int, Int]) => decimal::round_to(false),
        ("FLOOR", [Double]) => math::of_double(f64::floor),
        ("CEIL", [Double]) => math::of_double(f64::ceil),
        ("SQRT", [Double]) => math::of_double(f64::sqrt),
        ("ConstantSize", [Int | Long | Float | Double]) => Box::new(math::size),
        ("TOKENIZE", [Chararray] | [Chararray, Chararray]) => tokens::tokenize(arguments)?,
        (
            "STRSPLIT" | "STRSPLITTOBAG",
            [Chararray] | [Chararray, Chararray] | [Chararray, Chararray, Int],
        ) => pattern::pieces::split(arguments, if name == "STRSPLIT" { tag::TUPLE } else { tag::BAG })?,
        ("REGEX_EXTRACT_ALL", [Chararray, Chararray]) => pattern::pieces::extract_all(arguments)?,
        ("BagSize", [Datum]) => bags::size(tag::BAG),
        ("TupleSize", [Datum]) => bags::size(tag::TUPLE),
        ("MapSize", [Datum]) => bags::size(tag::MAP),
        ("COUNT_STAR", [Datum]) => Box::new(bags::count_all),
        ("IsEmpty", [Datum]) => Box::new(bags::is_empty),
        ("TOBAG", [_, ..]) => bags::to_bag(types),
        ("BagToString", [Datum] | [Datum, Chararray]) => Box::new(bags::to_string),
        ("BagToTuple", [Datum]) => Box::new(bags::to_tuple),
        ("DIFF" | "SUBTRACT", [Datum, Datum]) => bags::difference(name == "DIFF"),
        ("CubeDimensions", [_, ..]) if count <= MOST_DIMENSIONS => {
            bags::dimensions(types, (0..1 << count).collect())
        }
        ("RollupDimensions", [_, ..]) if count < 32 => {
            bags::dimensions(types, (0..=count).map(|rolled_up| (1 << rolled_up) - 1).collect())
        }
        (":lookUp", [Datum, Chararray]) => Box::new(maps::look_up),
        ("TOMAP", [_, ..]) if count.is_multiple_of(2) || types == [Datum] => maps::to_map(types),
        ("KEYSET", [Datum]) => maps::list(maps::Listed::Keys),
        ("VALUELIST", [Datum]) => maps::list(maps::Listed::Values),
        ("VALUESET", [Datum]) => maps::list(maps::Listed::DistinctValues),
        (":parse", [Bytearray, Bytearray]) => any::parse(arguments)?,
        // The second argument is a null of the type that is wanted.
        (":castByClass" | ":castAsText", &[Datum, to]) => any::cast(to, name == ":castAsText"),
        (":HASH" | ":HASH_OF_A_BYTEARRAY", [Datum]) => any::hash(name != ":HASH", ask),
        (":SERIALISED_FIELD", [Datum]) => Box::new(any::serialised),
        (":SERIALISED_KEY", [Datum]) => any::serialised_key(ask),
        (":SHUFFLED", [Datum]) => Box::new(|arguments| pigiron_nested::shuffled(arguments[0].texts())),
        _ => dates::kernel(name, &types, ask)?,
    })
}
