//! Comparisons, as Java's `compareTo` decides them.

use std::cmp::Ordering;

use pigiron_columns::order::{compare_utf16, rank_real};
use pigiron_columns::{Column, Texts, Type};
use pigiron_plan::Comparison;

pub fn compare(how: Comparison, left: &Column, right: &Column, of: Type) -> Column {
    let [if_less, if_equal, if_greater]: [i64; 3] = match how {
        Comparison::Equal => [0, 1, 0],
        Comparison::NotEqual => [1, 0, 1],
        Comparison::Less => [1, 0, 0],
        Comparison::LessOrEqual => [1, 1, 0],
        Comparison::Greater => [0, 0, 1],
        Comparison::GreaterOrEqual => [0, 1, 1],
    };
    let truth = |order: Ordering| [if_less, if_equal, if_greater][(order as i8 + 1) as usize];
    match left {
        Column::Integers(left) => Column::Integers(left.zip(right.integers(), |a, b| truth(a.cmp(&b)))),
        Column::Reals(left) => {
            Column::Integers(left.zip(right.reals(), |a, b| truth(rank_real(a).cmp(&rank_real(b)))))
        }
        Column::Texts(left) => {
            let right = right.texts();
            if if_less == if_greater {
                each(left, right, |a, b| if a == b { if_equal } else { if_less })
            } else if of == Type::Bytearray || left.is_ascii() || right.is_ascii() {
                each(left, right, |a, b| truth(a.cmp(b)))
            } else {
                each(left, right, |a, b| truth(compare_utf16(a, b)))
            }
        }
    }
}

fn each(left: &Texts, right: &Texts, test: impl Fn(&[u8], &[u8]) -> i64) -> Column {
    Column::Integers(left.iter().zip(right.iter()).map(|(a, b)| Some(test(a?, b?))).collect())
}
