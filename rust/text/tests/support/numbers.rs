//! The long way from text to text, which `reprint` must agree with.

use pigiron_columns::{Column, Partial, Texts, Type};
use pigiron_text::cast::{self, Cast};
use pigiron_text::print::{print, reprint};

pub const NUMERIC: [Type; 4] = [Type::Int, Type::Long, Type::Float, Type::Double];

/// The text of each row; `None` where it is undecided or null.
pub fn decided(partial: &Partial) -> Vec<Option<String>> {
    let text = |(row, text): (u32, Option<&[u8]>)| {
        text.filter(|_| partial.undecided.binary_search(&row).is_err())
            .map(|text| text.escape_ascii().to_string())
    };
    (0..).zip(partial.column.texts().iter()).map(text).collect()
}

/// Panics unless each row that `reprint` decides is its cast, printed. Returns how many it decides.
pub fn check_reprint(texts: &Texts, of: Type) -> usize {
    fn all<T>(texts: &Texts, cast: fn(&[u8]) -> Cast<T>) -> impl Iterator<Item = Option<T>> {
        texts.iter().map(move |text| if let Cast::Value(value) = cast(text?) { Some(value) } else { None })
    }
    let numbers = match of {
        Type::Int => Column::Integers(all(texts, cast::to_int).collect()),
        Type::Long => Column::Integers(all(texts, cast::to_long).collect()),
        Type::Float => Column::Reals(all(texts, cast::to_float).collect()),
        _ => Column::Reals(all(texts, cast::to_double).collect()),
    };
    let quick = reprint(texts, of);
    for (row, (found, expected)) in (0..).zip(decided(&quick).into_iter().zip(decided(&print(&numbers, of))))
    {
        let text = texts.get(row as usize).map(|text| text.escape_ascii().to_string());
        if quick.undecided.binary_search(&row).is_err() {
            assert_eq!((&found, found.is_some()), (&expected, text.is_some()), "{text:?} as {of:?}");
        }
    }
    texts.len() - quick.undecided.len()
}
