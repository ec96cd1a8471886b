//! The edges of each kernel. `FunctionsTest` in it-tests compares them with Pig's classes on random rows.

use pigiron_columns::{Column, Type};
use pigiron_functions::{Argument, Ask, kernel};

/// Stands for an undecided row among the results.
const JVM: &str = "<jvm>";
const NULL: &str = "<null>";

fn constant(of: Type, column: Column) -> Argument {
    Argument { of, constant: Some(column) }
}

fn text(value: &str) -> Argument {
    constant(Type::Chararray, Column::Texts([Some(value)].into_iter().collect()))
}

fn int(value: i64) -> Argument {
    constant(Type::Int, Column::Integers([Some(value)].into_iter().collect()))
}

/// Calls `name` on `values` of type `of`, followed by constants. `None` if there is no kernel.
fn call_as(of: Type, name: &str, values: &[&str], constants: Vec<Argument>) -> Option<Vec<String>> {
    let values = values.iter().map(|&value| (value != NULL).then_some(value));
    let first = match of {
        Type::Int | Type::Long => Column::Integers(values.map(|v| v.map(|v| v.parse().unwrap())).collect()),
        Type::Float | Type::Double => Column::Reals(values.map(|v| v.map(|v| v.parse().unwrap())).collect()),
        _ => Column::Texts(values.collect()),
    };
    let rows = first.len();
    let mut columns = vec![first];
    columns.extend(constants.iter().flat_map(|argument| &argument.constant).map(|c| c.take(&vec![0; rows])));
    let mut arguments = vec![Argument { of, constant: None }];
    arguments.extend(constants);
    let class = if name == "matches" { format!(":{name}") } else { format!("org.apache.pig.builtin.{name}") };
    let result = kernel(&class, &arguments, &no_jvm())?(&columns);
    let show = |row: usize| match &result.column {
        _ if result.undecided.contains(&(row as u32)) => JVM.to_owned(),
        column if column.is_null(row) => NULL.to_owned(),
        Column::Integers(numbers) => numbers.values()[row].to_string(),
        Column::Reals(numbers) => numbers.values()[row].to_string(),
        Column::Texts(texts) => String::from_utf8(texts.get(row).unwrap().to_vec()).unwrap(),
    };
    Some((0..rows).map(show).collect())
}

#[track_caller]
fn check_as(of: Type, name: &str, constants: Vec<Argument>, cases: &[(&str, &str)]) {
    let (values, expected): (Vec<&str>, Vec<&str>) = cases.iter().copied().unzip();
    assert_eq!(call_as(of, name, &values, constants).expect("a kernel"), expected, "{name} of {values:?}");
}

#[track_caller]
fn check(name: &str, constants: Vec<Argument>, cases: &[(&str, &str)]) {
    check_as(Type::Chararray, name, constants, cases);
}

fn has_kernel(name: &str, constants: Vec<Argument>) -> bool {
    call_as(Type::Chararray, name, &[], constants).is_some()
}

#[test]
fn only_pigs_own_classes_with_their_own_types_have_kernels() {
    assert!(kernel("TRIM", &[text("")], &no_jvm()).is_none());
    assert!(kernel("com.example.TRIM", &[text("")], &no_jvm()).is_none());
    assert!(call_as(Type::Bytearray, "INDEXOF", &[], vec![text("a")]).is_none());
}

#[test]
fn indexes_and_lengths_count_utf16_units() {
    let cases =
        [("abcd", "bc"), ("é日本語", "日本"), ("a😀b", "😀"), ("a", ""), ("😀ab", JVM), ("ab😀", JVM)];
    check("SUBSTRING", vec![int(1), int(3)], &cases);
    check("StringSize", vec![], &[("", "0"), ("é日", "2"), ("😀", "2"), (NULL, NULL)]);
    check_as(Type::Bytearray, "SIZE", vec![], &[("😀", "4"), (NULL, NULL)]);
    check("INDEXOF", vec![text("b")], &[("😀b", "2"), ("a", "-1"), (NULL, JVM)]);
    check("INDEXOF", vec![text(""), int(2)], &[("é", "1"), ("abc", "2"), ("a😀", JVM)]);
    check("LAST_INDEX_OF", vec![text("ab")], &[("éabéab", "4"), ("a", "-1")]);
}

#[test]
fn rows_on_which_pig_warns_are_left_to_it() {
    check("SUBSTRING", vec![int(2), int(9)], &[("a", JVM), (NULL, JVM)]);
    check("SUBSTRING", vec![int(-1), int(1)], &[("a", JVM)]);
    check("STARTSWITH", vec![text("é")], &[("éa", "1"), ("aé", "0"), (NULL, JVM)]);
    check("ENDSWITH", vec![text("é")], &[("éa", "0"), ("aé", "1"), (NULL, JVM)]);
}

#[test]
fn each_trim_has_its_own_idea_of_a_space() {
    check("TRIM", vec![], &[("\t a \u{1}", "a"), ("  ", ""), ("\u{A0}a", "\u{A0}a"), (NULL, NULL)]);
    check("LTRIM", vec![], &[("  \ta ", "\ta "), (" ", ""), (NULL, NULL)]);
    check("RTRIM", vec![], &[(" a\t  ", " a\t"), ("é", "é"), ("a \n", JVM), ("a \u{2028}", JVM)]);
}

#[test]
fn concat_is_null_if_any_part_is() {
    check("StringConcat", vec![text("-"), text("é")], &[("a", "a-é"), (NULL, NULL), ("", "-é")]);
    let empty = constant(Type::Bytearray, text("").constant.unwrap());
    check_as(Type::Bytearray, "CONCAT", vec![empty], &[("a", "a"), (NULL, NULL), ("", JVM)]);
}

#[test]
fn case_is_mapped_where_every_java_agrees() {
    check("UPPER", vec![], &[("a1", "A1"), ("straße я日", "STRASSE Я日"), ("ა", JVM), (NULL, NULL)]);
    check("LOWER", vec![], &[("ÉA", "éa"), ("ΟΣ", JVM), ("İ", JVM), (NULL, JVM)]);
    check("UCFIRST", vec![], &[("éa", "Éa"), ("ßa", "ßa"), ("", ""), (NULL, NULL)]);
    check("LCFIRST", vec![], &[("ÉA", "éA")]);
    check("EqualsIgnoreCase", vec![text("ss")], &[("sS", "1"), ("ſs", "1"), ("ß", "0"), (NULL, JVM)]);
}

#[test]
fn numbers_round_and_overflow_as_in_java() {
    let halves = [("-2.5", "-2"), ("2.5", "3"), ("0.49999999999999994", "0"), ("NaN", "0"), (NULL, NULL)];
    check_as(Type::Double, "DoubleRound", vec![], &halves);
    check_as(Type::Float, "FloatRound", vec![], &[("1e10", "2147483647"), ("-inf", "-2147483648")]);
    check_as(Type::Int, "IntAbs", vec![], &[("-2147483648", "-2147483648"), ("-1", "1"), (NULL, JVM)]);
    check_as(Type::Double, "CEIL", vec![], &[("-0.5", "-0"), (NULL, NULL)]);
    check_as(Type::Bytearray, "ROUND", vec![], &[("-1.5", "-1"), ("1-", JVM), ("inf", JVM), (NULL, NULL)]);
}

#[test]
fn matches_takes_the_whole_text() {
    check("matches", vec![text("a|b.")], &[("a", "1"), ("bé", "1"), ("ab", "0"), (NULL, NULL)]);
    check("matches", vec![text(r"\w+")], &[("a_1", "1"), ("é", "0")]);
    check("matches", vec![text("(?i)[^a-c]k")], &[("dK", "1"), ("Bk", "0"), ("d\u{212A}", "0")]);
}

#[test]
fn matches_answers_only_where_java_and_the_automaton_agree() {
    check("matches", vec![text("a.*")], &[("a\tb", "1"), ("a\nb", JVM), ("a😀", JVM)]);
    check("matches", vec![text("^a.*")], &[("a\nb", "0")]);
    for pattern in [r"a\tb", r#""a""#, "(|a)b"] {
        assert!(!has_kernel("matches", vec![text(pattern)]), "{pattern}");
        assert!(has_kernel("matches", vec![text(&format!("^{pattern}"))]), "{pattern}");
    }
}

#[test]
fn patterns_outside_the_whitelist_have_no_kernel() {
    let deep = "(".repeat(100_000);
    let malformed = ["(", ")", "[a", "[]", "[b-a]", "a{2,1}", "a{", "a{+1}", "*", "\\", &deep];
    let unsupported = [r"(a)\1", "a*+", "(?=a)", "a(?i)b", "[a&&b]", "[a[b]]", "(a*)*", r"\p{L}", "😀", "^*"];
    for pattern in malformed.into_iter().chain(unsupported) {
        assert!(!has_kernel("REPLACE", vec![text(pattern), text("")]), "{pattern}");
    }
}

#[test]
fn extract_gives_a_group_of_the_first_match() {
    let cases = [("a=1 b=2", "1"), ("é a=", NULL), ("none", JVM), (NULL, NULL)];
    check("REGEX_EXTRACT", vec![text(r"(\w)=(\d+)?"), int(2)], &cases);
    check("REGEX_EXTRACT", vec![text(r"\ba$"), int(0)], &[("b a", "a"), ("a\n", JVM), ("éa", JVM)]);
    assert!(!has_kernel("REGEX_EXTRACT", vec![text("(a)"), int(2)]));
    assert!(!has_kernel("REGEX_EXTRACT", vec![text("(?:(a)b)*"), int(1)]));
}

#[test]
fn replace_follows_javas_matcher() {
    check("REPLACE", vec![text("a*"), text("-")], &[("baaé", "-b--é-"), ("", "-"), (NULL, JVM)]);
    check("REPLACE", vec![text("(a)|(b)"), text(r"\$$21$0")], &[("ab", "$1a$b1b")]);
    check("REPLACE", vec![text(r"\r?\n"), text(" ")], &[("a\r\nb\n", "a b ")]);
    for replacement in ["$", "$2", "\\", "${a}"] {
        assert!(!has_kernel("REPLACE", vec![text("(a)"), text(replacement)]), "{replacement}");
    }
}

#[test]
fn the_first_alternative_that_matches_wins() {
    check("REGEX_EXTRACT", vec![text("[ab]*a|[ab]*b"), int(0)], &[("ab", "a")]);
    check("REGEX_EXTRACT", vec![text("a??b|a??a"), int(0)], &[("ab", "ab")]);
    check("REGEX_EXTRACT", vec![text(".bb|b"), int(0)], &[("abb", "abb")]);
}

fn no_jvm() -> Ask {
    std::rc::Rc::new(|_, _| None)
}
