//! One running value for each group.
//!
//! What an accumulator gives has the form of what it takes. So the same accumulator serves a map task
//! and a reducer, and a row that no map task aggregated is already a valid partial result.

use std::cmp::Ordering;
use std::rc::Rc;

use pigiron_columns::order::{compare_utf16, rank_real, unrank_real};
use pigiron_columns::{Buffer, Column, Numbers, Span, Texts, Type};

use crate::top::TopRows;

/// The state of one aggregate function for all groups. A group that saw only nulls gives null.
pub struct Accumulator {
    state: State,
    /// For each group of a numeric state, whether it has seen no value. Empty until some group may not have.
    is_null: Vec<bool>,
}

enum State {
    /// Wraps round, as Java's longs do.
    Sum(Vec<i64>),
    Count(Vec<i64>),
    /// Each sum, and the rounding error that has been left out of it.
    RealSum(Vec<[f64; 2]>),
    Extreme {
        ranks: Vec<i64>,
        keeps: Ordering,
        is_real: bool,
    },
    TextExtreme {
        spans: Vec<Span>,
        bytes: Vec<u8>,
        keeps: Ordering,
    },
    Top(TopRows),
}

impl Accumulator {
    /// A sum. That of floats or doubles takes and gives a second column, of rounding errors.
    pub fn sum(of: Type) -> Self {
        Self::of(if is_real(of) { State::RealSum(Vec::new()) } else { State::Sum(Vec::new()) })
    }

    /// A sum of counts, which is 0 for a group that saw none.
    pub fn count() -> Self {
        Self::of(State::Count(Vec::new()))
    }

    /// The least value if `keeps` is `Less`, and the greatest if it is `Greater`.
    pub fn extreme(of: Type, keeps: Ordering) -> Self {
        Self::of(match of {
            Type::Chararray | Type::Bytearray => {
                State::TextExtreme { spans: Vec::new(), bytes: Vec::new(), keeps }
            }
            _ => State::Extreme { ranks: Vec::new(), keeps, is_real: is_real(of) },
        })
    }

    /// The first `rows` rows in the order of their keys, from lists of keys and rows in turn.
    pub fn top(rows: usize) -> Self {
        Self::of(State::Top(TopRows::new(rows)))
    }

    fn of(state: State) -> Self {
        Self { state, is_null: Vec::new() }
    }

    /// Adds each row of `inputs` to its group, of which there are `count` by now. Unless there are no
    /// rows at all, each new group has one.
    pub fn update(&mut self, groups: &[u32], count: usize, inputs: &[Column]) {
        let is_null = &mut self.is_null;
        match &mut self.state {
            State::Sum(sums) => fold(sums, is_null, 0, count, groups, inputs[0].integers(), |sum, more| {
                *sum = sum.wrapping_add(more)
            }),
            State::Count(counts) => {
                counts.resize(count, 0);
                let more = groups.iter().zip(inputs[0].integers().iter());
                more.for_each(|(&group, more)| counts[group as usize] += more.unwrap_or(0));
            }
            State::RealSum(sums) => {
                fold(sums, is_null, [0.0; 2], count, groups, inputs[0].reals(), add_exactly);
                let errors = groups.iter().zip(inputs[1].reals().iter());
                errors.for_each(|(&group, error)| sums[group as usize][1] += error.unwrap_or(0.0));
            }
            State::Extreme { ranks, keeps, is_real } => {
                let inputs = if *is_real {
                    real_ranks(inputs[0].reals(), *keeps)
                } else {
                    inputs[0].integers().clone()
                };
                match keeps {
                    Ordering::Less => {
                        fold(ranks, is_null, i64::MAX, count, groups, &inputs, |a, b| *a = b.min(*a))
                    }
                    _ => fold(ranks, is_null, i64::MIN, count, groups, &inputs, |a, b| *a = b.max(*a)),
                }
            }
            State::Top(top) => top.update(groups, count, inputs[0].texts()),
            State::TextExtreme { spans, bytes, keeps } => {
                spans.resize(count, Span::NULL);
                // These reads overlap, where those of the comparisons would wait for memory one by one.
                let first =
                    |&group: &u32| bytes.get(spans[group as usize].start as usize).copied().unwrap_or(0);
                std::hint::black_box(groups.iter().map(first).fold(0, |all, byte| all ^ byte));
                for (&group, text) in groups.iter().zip(inputs[0].texts().iter()) {
                    text.inspect(|text| keep_text(&mut spans[group as usize], bytes, text, *keeps));
                }
            }
        }
    }

    /// The memory in use.
    pub fn bytes(&self) -> usize {
        self.is_null.len()
            + match &self.state {
                State::Sum(numbers) | State::Count(numbers) | State::Extreme { ranks: numbers, .. } => {
                    size_of_val(&numbers[..])
                }
                State::Top(top) => top.bytes(),
                State::RealSum(sums) => size_of_val(&sums[..]),
                State::TextExtreme { spans, bytes, .. } => size_of_val(&spans[..]) + bytes.len(),
            }
    }

    /// A row for each group.
    pub fn finish(self) -> Vec<Column> {
        let nulls = self.is_null.contains(&true).then_some(self.is_null);
        match self.state {
            State::Sum(numbers)
            | State::Count(numbers)
            | State::Extreme { ranks: numbers, is_real: false, .. } => {
                vec![Column::Integers(Numbers::new(numbers, nulls))]
            }
            State::RealSum(sums) => {
                let half =
                    |half: usize| Numbers::new(sums.iter().map(|sum| sum[half]).collect(), nulls.clone());
                vec![Column::Reals(half(0)), Column::Reals(half(1))]
            }
            State::Top(top) => vec![Column::Texts(top.finish())],
            State::Extreme { ranks, .. } => vec![Column::Reals(Numbers::new(ranks, nulls).map(unrank_real))],
            State::TextExtreme { spans, bytes, .. } => {
                vec![Column::Texts(Texts::new(Rc::new(Buffer::new(bytes)), spans))]
            }
        }
    }
}

/// A sum with its rounding error put back. Once a sum is infinite or NaN, the error means nothing.
pub fn compensated(sums: &Numbers<f64>, errors: &Numbers<f64>) -> Numbers<f64> {
    sums.zip(errors, |sum, error| if sum.is_finite() { sum + error } else { sum })
}

fn is_real(of: Type) -> bool {
    matches!(of, Type::Float | Type::Double)
}

#[inline(always)]
fn fold<S: Copy, T: Copy + Default>(
    states: &mut Vec<S>,
    is_null: &mut Vec<bool>,
    seed: S,
    count: usize,
    groups: &[u32],
    inputs: &Numbers<T>,
    add: impl Fn(&mut S, T),
) {
    let before = states.len();
    states.resize(count, seed);
    if is_null.is_empty() && inputs.nulls().is_none() && !groups.is_empty() {
        return groups
            .iter()
            .zip(inputs.values())
            .for_each(|(&group, &value)| add(&mut states[group as usize], value));
    }
    is_null.resize(before, false);
    is_null.resize(count, true);
    let mut update = |(&group, &value): (&u32, &T)| {
        add(&mut states[group as usize], value);
        is_null[group as usize] = false;
    };
    let rows = groups.iter().zip(inputs.values());
    match inputs.nulls() {
        None => rows.for_each(update),
        Some(nulls) => rows.zip(nulls).filter(|(_, null)| !**null).for_each(|(row, _)| update(row)),
    }
}

/// Knuth's two-sum, which finds exactly what an addition rounded away.
#[inline(always)]
fn add_exactly([sum, error]: &mut [f64; 2], value: f64) {
    let total = *sum + value;
    let part = total - *sum;
    *error += (*sum - (total - part)) + (value - part);
    *sum = total;
}

/// Java's `Math.min` and `Math.max` both give NaN if they meet one, so it ranks beyond either end.
fn real_ranks(reals: &Numbers<f64>, keeps: Ordering) -> Numbers<i64> {
    let nan = if keeps == Ordering::Less { i64::MIN } else { rank_real(f64::NAN) };
    reals.map(|real| if real.is_nan() { nan } else { rank_real(real) })
}

#[inline]
fn keep_text(span: &mut Span, bytes: &mut Vec<u8>, text: &[u8], keeps: Ordering) {
    let kept = bytes.get_mut(span.start as usize..span.start as usize + span.len as usize);
    match kept {
        Some(kept) if order(text, kept) != keeps => return,
        Some(kept) if text.len() <= kept.len() => kept[..text.len()].copy_from_slice(text),
        _ => {
            span.start = bytes.len() as u32;
            bytes.extend_from_slice(text);
        }
    }
    span.len = text.len() as u32;
}

/// Bytes and UTF-16 units can disagree only where neither of the first differing bytes is ASCII.
#[inline]
fn order(a: &[u8], b: &[u8]) -> Ordering {
    // Most texts differ within their first word, and finding where takes no branch.
    let same = match (a.first_chunk(), b.first_chunk()) {
        (Some(a), Some(b)) => (u64::from_le_bytes(*a) ^ u64::from_le_bytes(*b)).trailing_zeros() as usize / 8,
        _ => 0,
    };
    match a[same..].iter().zip(&b[same..]).find(|(a, b)| a != b) {
        Some((a, b)) if a.is_ascii() || b.is_ascii() => a.cmp(b),
        Some(_) => compare_utf16(a, b),
        None => a.len().cmp(&b.len()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn of_one_group(mut accumulator: Accumulator, inputs: &[Column]) -> Vec<Column> {
        accumulator.update(&vec![0; inputs[0].len()], 1, inputs);
        accumulator.finish()
    }

    fn reals(values: &[f64]) -> Column {
        Column::Reals(values.iter().copied().map(Some).collect())
    }

    fn sum(values: &[f64], cut: usize) -> f64 {
        let partial = |values: &[f64]| {
            of_one_group(Accumulator::sum(Type::Double), &[reals(values), reals(&vec![0.0; values.len()])])
        };
        let mut partials = partial(&values[..cut]);
        partials.iter_mut().zip(partial(&values[cut..])).for_each(|(column, more)| column.append(&more));
        let total = of_one_group(Accumulator::sum(Type::Double), &partials);
        compensated(total[0].reals(), total[1].reals()).values()[0]
    }

    #[test]
    fn a_sum_of_doubles_is_the_same_in_any_order_and_any_pieces() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut values: Vec<_> = (0..1000).map(|_| f64::from(random.i32(..)) / 100.0).collect();
        let expected = sum(&values, 0);
        for cut in (0..1000).step_by(37) {
            random.shuffle(&mut values);
            assert_eq!(sum(&values, cut), expected);
        }
        assert_eq!(sum(&[1e16, 1.0, -1e16], 2), 1.0);
        assert_eq!(sum(&[f64::INFINITY, 1.0], 1), f64::INFINITY);
        assert!(sum(&[f64::INFINITY, f64::NEG_INFINITY], 1).is_nan());
    }

    #[test]
    fn extremes_are_javas() {
        let extreme = |keeps, values: &[f64]| {
            of_one_group(Accumulator::extreme(Type::Double, keeps), &[reals(values)])[0].reals().values()[0]
        };
        assert!(extreme(Ordering::Less, &[1.0, f64::NAN]).is_nan());
        assert!(extreme(Ordering::Greater, &[f64::NAN, 1.0]).is_nan());
        assert!(extreme(Ordering::Less, &[0.0, -0.0]).is_sign_negative());
        let words =
            Column::Texts([Some("a"), None, Some("\u{1F600}"), Some("\u{FFFD}")].into_iter().collect());
        let greatest = of_one_group(Accumulator::extreme(Type::Chararray, Ordering::Greater), &[words]);
        assert_eq!(greatest[0].texts().get(0), Some("\u{FFFD}".as_bytes()));
    }

    #[test]
    fn a_group_of_nulls_gives_null() {
        let nulls = Column::nulls(Type::Long, 2);
        assert!(of_one_group(Accumulator::sum(Type::Long), &[nulls])[0].is_null(0));
    }
}
