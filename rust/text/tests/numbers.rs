//! Casts and formats. The expected values are those of Pig's `Utf8StorageConverter` and Java's `toString`.

mod support;

use fastrand::Rng;
use pigiron_columns::{Column, Texts, Type};
use pigiron_text::cast::Cast::{Malformed, Null, TooLarge, Undecided, Value};
use pigiron_text::cast::{to_boolean, to_chararray, to_double, to_float, to_int, to_long};
use pigiron_text::print::{print, reprint};
use support::numbers::{NUMERIC, check_reprint, decided};

#[test]
fn casts_follow_javas_grammar() {
    let infinity = Value(f64::INFINITY);
    let twelve = [" 12 ", "+12", "012", "12.", "12f", "12d", "\x0112\r", "1.2e1"];
    let junk =
        ["0x10", "1,000", "nan", "inf", "-", ".", "  ", "١", "NA", "\\N", "1e", "NaNd", "1.2.3", "--1"];
    let mut cases = vec![
        ("", Null, Null, Null, Null),
        ("-1.75", Value(-1), Value(-1), Value(-1.75), Value(-1.75)),
        (".1", Value(0), Value(0), Value(0.1f32.into()), Value(0.1)),
        ("1.5L", Malformed, Value(1), Malformed, Malformed),
        ("1df", Malformed, Malformed, Value(1.0), Malformed),
        ("0x1p4", Undecided, Undecided, Undecided, Undecided),
        ("Infinity", TooLarge, TooLarge, infinity, infinity),
        ("1e400", TooLarge, TooLarge, infinity, infinity),
    ];
    cases.extend(twelve.map(|text| (text, Value(12), Value(12), Value(12.0), Value(12.0))));
    cases.extend(junk.map(|text| (text, Malformed, Malformed, Malformed, Malformed)));
    for (text, int, long, float, double) in cases {
        let bytes = text.as_bytes();
        assert_eq!(
            (to_int(bytes), to_long(bytes), to_float(bytes), to_double(bytes)),
            (int, long, float, double),
            "{text}"
        );
    }
    assert!(matches!(to_double(b"-NaN"), Value(value) if value.is_nan()));
}

#[test]
fn integers_have_pigs_limits() {
    assert_eq!(to_int(b"2147483647.9"), Value(i32::MAX.into()));
    assert_eq!(to_int(b"-2147483648"), Value(i32::MIN.into()));
    assert_eq!(
        [to_int(b"2147483648"), to_int(b"-2147483649"), to_int(b"NaN"), to_long(b"NaN")],
        [TooLarge; 4]
    );
    assert_eq!(to_long(b" 9007199254740993L"), Value(9007199254740993));
    assert_eq!(to_long(b"+9007199254740993"), Value(9007199254740992));
    assert_eq!(to_long(b"9223372036854776832"), Value(i64::MAX));
    assert_eq!(to_long(b"9223372036854776833"), TooLarge);
}

#[test]
fn a_float_is_rounded_once() {
    assert_eq!(
        to_float(b"1.00000017881393421514957253748434595763683319091796875001"),
        Value(1.0000001f32.into())
    );
}

#[test]
fn booleans_are_not_trimmed_and_never_warn() {
    let found = ["TRUE", "False", " true", "1", "", "falſe"].map(|text| to_boolean(text.as_bytes()));
    assert_eq!(found, [Value(1), Value(0), Null, Null, Null, Undecided]);
}

#[test]
fn only_invalid_text_is_left_to_the_jvm() {
    let texts: Texts = [Some("é".as_bytes()), None, Some(b"\xED\xA0\x80"), Some(b"a")].into_iter().collect();
    assert_eq!(to_chararray(&texts).undecided, [2]);
}

#[test]
fn numbers_print_as_in_java_or_not_at_all() {
    let reals = [1.0, -0.0, 0.001, 9999999.0, f64::NAN, f64::NEG_INFINITY, 1e-4, 2e23];
    let printed = print(&Column::Reals(reals.map(Some).into_iter().chain([None]).collect()), Type::Double);
    assert_eq!(printed.undecided, [7]);
    let texts: Vec<_> = decided(&printed).into_iter().flatten().collect();
    assert_eq!(texts, ["1.0", "-0.0", "0.001", "9999999.0", "NaN", "-Infinity", "1.0E-4"]);
    let first = |column, of| decided(&print(&column, of)).remove(0).unwrap();
    assert_eq!(first(Column::Reals([Some(0.1f32.into())].into_iter().collect()), Type::Float), "0.1");
    assert_eq!(
        first(Column::Integers([Some(i64::MIN)].into_iter().collect()), Type::Long),
        "-9223372036854775808"
    );
    assert_eq!(first(Column::Integers([Some(1)].into_iter().collect()), Type::Boolean), "true");
}

#[test]
fn everyday_numbers_are_reprinted_without_a_conversion() {
    let again =
        |texts: &[&str], of| decided(&reprint(&texts.iter().map(Some).collect(), of)).into_iter().flatten();
    assert!(
        again(&["0.10", "17", "-0", "21168.23", "100.00"], Type::Double)
            .eq(["0.1", "17.0", "-0.0", "21168.23", "100.0"])
    );
    assert!(again(&["0", "-2147483648", "2147483648", "007", "-0"], Type::Int).eq(["0", "-2147483648"]));
}

#[test]
fn a_reprint_is_the_cast_printed() {
    let mut rng = Rng::with_seed(3);
    let mut text = || {
        let (len, alphabet) = (rng.usize(..21), [&b"0123456789"[..], b"0001", b"019.-e "][rng.usize(..3)]);
        let mut text: Vec<u8> = (0..rng.usize(..=len)).map(|_| *rng.choice(alphabet).unwrap()).collect();
        for (byte, at) in [(b'.', rng.usize(..=text.len())), (b'-', 0)] {
            if rng.bool() {
                text.insert(at, byte);
            }
        }
        (rng.u8(..50) > 0).then_some(text)
    };
    let texts: Texts = (0..60_000).map(|_| text()).collect();
    for of in NUMERIC {
        assert!(check_reprint(&texts, of) > 5000, "{of:?}");
    }
}
