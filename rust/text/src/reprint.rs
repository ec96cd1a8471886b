//! Casting text to a number and printing it again, without computing the number.

use std::rc::Rc;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u8x16};
use pigiron_columns::{Buffer, Column, Partial, Span, Texts, Type};

use crate::masks::load;

/// The longest text that one vector holds.
const WIDTH: usize = 16;

/// What `print` would make of `texts` cast to the numeric type `of`, where the text alone proves it: the
/// number as it is, without its final zeros, or with `.0` added. Other rows, and other types, are undecided.
pub fn reprint(texts: &Texts, of: Type) -> Partial {
    let mut undecided = Vec::new();
    let printed = dispatch!(Level::new(), simd => match of {
        Type::Int => integers::<_, i32>(simd, texts, 9, &mut undecided),
        Type::Long => integers::<_, i64>(simd, texts, WIDTH as u32, &mut undecided),
        Type::Float => reals::<_, true>(simd, texts, &mut undecided),
        Type::Double => reals::<_, false>(simd, texts, &mut undecided),
        Type::Boolean | Type::Chararray | Type::Bytearray | Type::Datum => {
            undecided.extend(0..texts.len() as u32);
            texts.clone()
        }
    });
    Partial { column: Column::Texts(printed), undecided }
}

/// Masks of the bytes of a short text.
struct Shape {
    /// 1 if it starts with a minus, else 0; so also the place of the first digit.
    minus: u32,
    zeros: u32,
    points: u32,
    /// Neither a digit nor that minus.
    others: u32,
    /// The digits from 1 to 9.
    significant: u32,
}

impl Shape {
    /// Of the first [`WIDTH`] bytes of `span`.
    #[inline(always)]
    fn of<S: Simd>(simd: S, data: &[u8], span: Span) -> Self {
        let bytes: u8x16<S> = load(simd, data, span.start as usize);
        let valid = (1 << span.len.min(WIDTH as u32)) - 1;
        let minus = bytes.simd_eq(b'-').to_bitmask() as u32 & 1;
        let digits = (bytes - b'0').simd_le(9).to_bitmask() as u32 & valid;
        let zeros = bytes.simd_eq(b'0').to_bitmask() as u32 & valid;
        let points = bytes.simd_eq(b'.').to_bitmask() as u32 & valid;
        Self { minus, zeros, points, others: valid & !digits & !minus, significant: digits & !zeros }
    }
}

/// Text of up to `safe` bytes cannot overflow `T`.
#[inline(always)]
fn integers<S: Simd, T: std::str::FromStr>(
    simd: S,
    texts: &Texts,
    safe: u32,
    undecided: &mut Vec<u32>,
) -> Texts {
    let data = texts.data();
    for (row, &span) in (0..).zip(texts.spans()).filter(|(_, span)| !span.is_null()) {
        let Shape { minus, zeros, others, significant, .. } = Shape::of(simd, data, span);
        let starts_well = (significant >> minus & 1 == 1) | ((span.len == 1) & (zeros == 1));
        if (others == 0) & starts_well & (span.len <= safe) {
            continue;
        }
        let fits = |text| str::from_utf8(text).is_ok_and(|text| text.parse::<T>().is_ok());
        if texts.at(span).is_some_and(|text| !(starts_well && fits(text))) {
            undecided.push(row);
        }
    }
    texts.clone()
}

/// Java prints from 0.001 to below 10^7 without an exponent, and there with the shortest digits that identify
/// the number. Any 15 digits survive the trip through a double, and any 6 through a float.
#[inline(always)]
fn reals<S: Simd, const FLOAT: bool>(simd: S, texts: &Texts, undecided: &mut Vec<u32>) -> Texts {
    let (data, mut spans, mut any_whole) = (texts.data(), texts.spans().to_vec(), false);
    for (row, span) in (0..).zip(&mut spans).filter(|(_, span)| !span.is_null()) {
        let Shape { minus, zeros, points, others, significant } = Shape::of(simd, data, *span);
        let point = (points | 1 << span.len.min(WIDTH as u32)).trailing_zeros();
        let (first, end) = (significant.trailing_zeros(), u32::BITS - significant.leading_zeros());
        let whole_digits = point.wrapping_sub(minus);
        let well_formed = (span.len <= WIDTH as u32)
            & (others == points)
            & (points & points.wrapping_sub(1) == 0)
            & (point + 1 != span.len)
            & ((zeros >> minus & 1 == 0) | (whole_digits == 1));
        let in_range = (whole_digits.wrapping_sub(1) < 7) & ((significant == 0) | (first <= point + 3));
        let survives = !FLOAT || (end <= point) | (end <= first + 6 + u32::from(first < point));
        if well_formed & in_range & survives {
            any_whole |= points == 0;
            span.len = end.max(point + 2);
        } else {
            undecided.push(row);
            *span = Span::NULL;
        }
    }
    if any_whole { with_points(simd, texts, spans) } else { texts.with_spans(spans) }
}

/// Copies `spans` of `texts`. Those that reach past their text are whole numbers, and end with `.0`.
#[inline(always)]
fn with_points<S: Simd>(simd: S, texts: &Texts, mut spans: Vec<Span>) -> Texts {
    let size = spans.iter().map(|span| span.len as usize).sum();
    let (data, mut bytes, mut end) = (texts.data(), vec![0; size + WIDTH + 2], 0);
    for (span, text) in spans.iter_mut().zip(texts.spans()).filter(|(span, _)| !span.is_null()) {
        let slot = &mut bytes[end..end + WIDTH + 2];
        load::<S, u8x16<S>>(simd, data, text.start as usize).store_slice(&mut slot[..WIDTH]);
        slot[text.len as usize..][..2].copy_from_slice(b".0");
        span.start = end as u32;
        end += span.len as usize;
    }
    bytes.truncate(size);
    Texts::new(Rc::new(Buffer::new(bytes)), spans)
}
