//! Delimiters and options as a script gives them.

mod support;

use pigiron_text::{Dialect, Storage};
use support::{new, spec, stock};

#[test]
fn stock_delimiters_keep_their_quirks() {
    let plain = [
        ("\\t", 9),
        ("\\x1f", 31),
        ("\\u0031", 31),
        ("\\x141", 0x41),
        ("'|'", b'|'),
        ("\\", b'\\'),
        ("'", b'\''),
    ];
    for (text, byte) in plain {
        assert_eq!(stock(text, "").field_delimiter(), [byte], "{text}");
        assert_eq!(new(text, "").field_delimiter(), [byte], "{text}");
    }
    for (text, byte) in [("§", 0xA7), ("€", 0xAC), ("\\tabc", 9), ("\\u0010", b'\n'), ("\\u-1", 0xFF)] {
        assert_eq!(stock(text, "").field_delimiter(), [byte], "{text}");
    }
}

#[test]
fn what_stock_refuses_or_cuts_down_can_be_several_bytes() {
    assert_eq!(stock("\\x01\\x02", "").field_delimiter(), [1, 2]);
    assert_eq!(stock("\\u001F", "").field_delimiter(), [31]);
    assert_eq!(stock("€", "-charset=UTF-8").field_delimiter(), "€".as_bytes());
    assert_eq!(new("\\t|", "").field_delimiter(), b"\t|");
}

#[test]
fn stocks_options_are_handed_on() {
    assert_eq!(
        new(",", " -csv --tagFile  -overwrite true -header=2").stock_options(),
        "--tagFile -overwrite true"
    );
    assert_eq!(stock(",", "schema -overwrite=true").stock_options(), "schema -overwrite=true");
    assert!(Dialect::parse(&spec(Storage::New, ",", "schema")).is_err());
}

#[test]
fn a_bad_argument_is_named_beside_the_valid_options() {
    for (delimiter, options, words) in [
        (",", "-heder", "-heder is not an option"),
        (",", "-header 2", "'2' is not an option"),
        (",", "-header=x", "number of records"),
        (",", "-null", "needs a value"),
        ("-csv", "", "first argument"),
        (",", "-csv=true", "takes no value"),
        (",", "-record=a -record=b", "twice"),
        (",", "-record=", "empty"),
        ("", "", "empty"),
        (",", "-record=\\q", "unknown escape"),
        (",", "-record=,", "holds the record delimiter"),
        (",", "-singleline", "needs -csv"),
        ("\"", "-csv", "double quote"),
        (",", "-quote=,", "the quote cannot"),
        (",", "-quote=n", "punctuation"),
        (",", "-quote=''", "one byte"),
        (",", "-quoteescape=^ -escape=^", "with -escape"),
        (",", "-escape=,", "part of a delimiter"),
        (",", "-escape=ab", "one byte"),
        ("n", "-escape=\\", "cannot start with"),
        (",", "-null=a,b", "one plain field"),
        (",", "-charset=UTF-16LE", "-charset=UTF-16LE is not supported"),
        (",", "-charset=klingon", "-charset=klingon is not supported"),
        ("|", "-charset=Shift_JIS", "Shift_JIS has characters"),
        ("€", "-charset=latin1", "has no '€'"),
    ] {
        for storage in [Storage::Stock, Storage::New] {
            let error = Dialect::parse(&spec(storage, delimiter, options)).unwrap_err().to_string();
            assert!(error.contains(words) && error.contains("-record=D, -header[=N], -csv"), "{error}");
        }
    }
}
