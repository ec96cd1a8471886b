//! Any bytes: no cast panics, the casts agree with each other, and a reprint is the cast printed.
#![no_main]

#[path = "../../text/tests/support/mod.rs"]
mod support;

use pigiron_columns::Texts;
use pigiron_text::cast::{Cast, to_boolean, to_chararray, to_double, to_int, to_long};
use support::numbers::{NUMERIC, check_reprint};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let texts: Texts = bytes.split(|&byte| byte == b'|').map(Some).collect();
    for of in NUMERIC {
        check_reprint(&texts, of);
    }
    to_chararray(&texts);
    for text in texts.iter().flatten() {
        to_boolean(text);
        if let Cast::Value(int) = to_int(text) {
            assert_eq!(to_long(text), Cast::Value(int));
        }
        if let Cast::Value(double) = to_double(text) {
            // A space in front takes the same number down the slow path.
            assert!(double.is_nan() || to_double(&[b" ", text].concat()) == Cast::Value(double));
        }
    }
});
