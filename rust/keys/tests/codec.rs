//! The codec against plain comparisons, and against hashes that Java gives.

use std::cmp::{Ordering, Reverse};

use pigiron_columns::{Column, Type};
use pigiron_keys::{Codec, Collation, Part, compare, first_descent};

fn codec(types: &[Type], collation: Collation) -> Codec {
    let parts = types
        .iter()
        .map(|&of| Part { of, is_descending: false, is_row: false, is_serialised: false })
        .collect();
    Codec { parts, collation, is_tuple: types.len() > 1 }
}

fn texts(values: &[&str]) -> Column {
    Column::Texts(values.iter().map(Some).collect())
}

fn integers(values: &[Option<i64>]) -> Column {
    Column::Integers(values.iter().copied().collect())
}

fn ascends(codec: &Codec, columns: &[Column]) -> bool {
    codec.encode(columns, columns[0].len()).iter().is_sorted_by(|a, b| a < b)
}

#[test]
fn bytes_sort_as_the_values_do() {
    let mut random = fastrand::Rng::with_seed(1);
    let mut row = |_| {
        let bytes: Vec<u8> =
            (0..random.u8(..3)).map(|_| [0, 1, 0xFC, 0xFD, 0xFF][random.usize(..5)]).collect();
        let integer = random.i64(..) >> random.u32(..64);
        ((random.u8(..9) > 0).then_some(bytes), Reverse((random.u8(..9) > 0).then_some(integer)))
    };
    let rows: Vec<_> = (0..400).map(&mut row).collect();
    let columns = [
        Column::Texts(rows.iter().map(|row| row.0.clone()).collect()),
        Column::Integers(rows.iter().map(|row| row.1.0).collect()),
    ];
    let mut codec = codec(&[Type::Bytearray, Type::Long], Collation::ByValue);
    codec.parts[1].is_descending = true;
    let keys = codec.encode(&columns, rows.len());
    for (a, b) in (0..rows.len()).flat_map(|a| (0..rows.len()).map(move |b| (a, b))) {
        assert_eq!(keys.get(a).cmp(&keys.get(b)), rows[a].cmp(&rows[b]), "{:?} {:?}", rows[a], rows[b]);
    }
}

#[test]
fn text_sorts_by_utf8_alone_and_by_utf16_in_a_tuple() {
    let mut codec = codec(&[Type::Chararray], Collation::ByValue);
    assert!(ascends(&codec, &[texts(&["", "a", "a\0", "\u{FFFD}", "\u{1F600}"])]));
    codec.is_tuple = true;
    assert!(ascends(&codec, &[texts(&["", "a", "a\0", "\u{1F600}", "\u{FFFD}"])]));
}

#[test]
fn serialised_keys_sort_as_on_mapreduce() {
    let numbers = integers(&[Some(0), Some(7), Some(-9), Some(-1), None]);
    assert!(ascends(&codec(&[Type::Int], Collation::Serialised), &[numbers]));
    let words = texts(&["", "z", "aa", &"a".repeat(300), &"a".repeat(200)]);
    assert!(ascends(&codec(&[Type::Chararray], Collation::Serialised), &[words]));
    let fields = [integers(&[Some(70_000), Some(0), Some(1), Some(300), Some(2), None]), texts(&["a"; 6])];
    assert!(ascends(&codec(&[Type::Int, Type::Chararray], Collation::Serialised), &fields));
}

#[test]
fn reducers_follow_javas_hashes() {
    let reducer = |types: &[Type], columns: &[Column]| {
        codec(types, Collation::ByValue).stock_reducers(columns, &vec![None; types.len()], u32::MAX)[0]
    };
    assert_eq!(reducer(&[Type::Chararray], &[texts(&["ab"])]), (31 + 97) * 31 + 98);
    assert_eq!(reducer(&[Type::Long], &[integers(&[Some((5 << 32) + 2)])]), 2);
    assert_eq!(reducer(&[Type::Long], &[integers(&[None])]), 0);
    let fields = [integers(&[Some((5 << 32) + 2)]), integers(&[None]), texts(&["ab"])];
    assert_eq!(reducer(&[Type::Long, Type::Int, Type::Chararray], &fields), (17 * 31 + 7) * 31 + 3105);
}

#[test]
fn composite_join_keys_sort_part_by_part_and_read_back() {
    let codec = codec(&[Type::Chararray, Type::Long], Collation::ByValue);
    let words = texts(&["a", "a", "a\0", "ab", "\u{1F600}", "\u{FFFD}"]);
    let keys = codec.join_key(&[words, integers(&[-500, 3, -9, -1, 0, 0].map(Some))]);
    assert_eq!(first_descent(&keys), None);
    assert_eq!(codec.describe(&keys, 0), "('a', -500)");
    assert_eq!(codec.describe(&keys, 2), "('a\0', -9)");
    assert_eq!(codec.describe(&keys, 5), "('\u{FFFD}', 0)");
}

#[test]
fn nans_are_equal_and_zeros_differ() {
    let reals = Column::Reals([-0.0, 0.0, f64::NAN, -f64::NAN].map(Some).into_iter().collect());
    let keys = codec(&[Type::Double], Collation::ByValue).join_key(&[reals]);
    assert_eq!(compare(&keys, 0, &keys, 1), Ordering::Less);
    assert_eq!(compare(&keys, 2, &keys, 3), Ordering::Equal);
}

#[test]
fn a_null_part_makes_a_join_key_null() {
    let codec = codec(&[Type::Bytearray, Type::Int], Collation::ByValue);
    let keys = codec.join_key(&[texts(&["a", "a"]), integers(&[Some(1), None])]);
    assert_eq!((keys.is_null(0), keys.is_null(1)), (false, true));
}
