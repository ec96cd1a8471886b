//! What a store writes, and what it refuses.

mod support;

use pigiron_text::{Dialect, Writer};
use support::{load, new, rows, stock, store};

#[track_caller]
fn check(dialect: &Dialect, row: &[&str], expected: &[u8]) {
    assert_eq!(
        store(&rows(&[row]), dialect).unwrap().escape_ascii().to_string(),
        expected.escape_ascii().to_string()
    );
}

#[test]
fn stock_writes_values_as_they_are() {
    check(&stock(",", ""), &["a,b\n", "~", "", "\x02"], b"a,b\n,,,\x02\n");
    check(&stock("::", "-record=;"), &["a", "b;"], b"a::b;;");
    assert_eq!(Writer::new(&stock(",", "-header")).verbatim_delimiter(), Some(&b","[..]));
    for dialect in [new(",", ""), stock(",", "-csv"), stock(",", "-null=NA"), stock(",", "-charset=latin1")] {
        assert_eq!(Writer::new(&dialect).verbatim_delimiter(), None);
    }
}

#[test]
fn a_newline_is_refused_until_an_option_protects_it() {
    let address = rows(&[&["1", "Unit 4\nElm Way"]]);
    let error = store(&address, &new(",", "")).unwrap_err();
    assert!(
        ["Unit 4\\nElm Way", "-record", "-csv", "-escape"].iter().all(|word| error.contains(word)),
        "{error}"
    );
    for options in ["-record=\\u0002", "-csv", "-escape=\\"] {
        let dialect = new(",", options);
        assert_eq!(load(&store(&address, &dialect).unwrap(), &dialect).as_ref(), Ok(&address));
    }
}

#[test]
fn every_kind_of_value_that_would_change_is_refused() {
    for (field, options, value, reason) in [
        (",", "", "a,b", "a delimiter"),
        (",", "", "a\r", "record delimiter"),
        (",", "", "a\x02", "ctrl-B"),
        (",", "", "\u{FEFF}a", "byte-order mark"),
        ("þ", "-charset=latin1", "ÿ", "byte-order mark"),
        (",", "-null=NA", "NA", "-null"),
        (";;", "-null=N;", "~", "forms one"),
        (";;", "", "a;", "forms one"),
        (",", "-csv -singleline", "a\nb", "-singleline"),
        (",", "-charset=latin1", "€", "ISO-8859-1"),
    ] {
        let error = store(&rows(&[&["fine", "z"], &[value, "z"]]), &new(field, options)).unwrap_err();
        assert!(error.contains(reason) && !error.contains("fine"), "{error}");
    }
    check(&new(";;", ""), &["a;b", ";c"], b"a;b;;;c\n");
}

#[test]
fn quotes_escapes_nulls_and_charsets_are_written_as_other_tools_read_them() {
    check(&new(",", "-csv"), &["a", "b,c", "5\"", "", "~", "x\ny"], b"a,\"b,c\",\"5\"\"\",\"\",,\"x\ny\"\n");
    check(&new(",", "-escape=\\ -null=\\N"), &["~", "\\N", "a,b\r\n", ""], b"\\N,\\\\N,a\\,b\\r\\n,\n");
    check(&new(",", "-escape=\\ -null=null"), &["null"], b"n\\ull\n");
    check(&new("þ", "-charset=windows-1252"), &["café", "€"], b"caf\xE9\xFE\x80\n");
}

#[test]
fn a_header_has_as_many_records_as_a_load_skips() {
    let header = |options| Writer::new(&new(",", options)).header(&["id".into(), "a::b".into()]).unwrap();
    assert_eq!(header(""), b"");
    assert_eq!(header("-header"), b"id,a::b\n");
    assert_eq!(header("-header=3 -record=;"), b";;id,a::b;");
}
