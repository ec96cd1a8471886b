//! Any arguments: they are refused, or what `NewPigStorage` stores with them loads back.
#![no_main]

#[path = "../../text/tests/support/mod.rs"]
mod support;

use pigiron_text::{Dialect, Storage, Writer};
use support::{plain_layout, read_splits, spec, store};

/// One byte of input picks a whole option, so that the fuzzer need not spell them.
const OPTIONS: [&str; 12] = [
    " -record=",
    " -header",
    " -csv",
    " -singleline",
    " -escape=",
    " -null=",
    " -charset=",
    " -charset=latin1",
    " -charset=Shift_JIS",
    " -charset=GBK",
    " -overwrite ",
    " --schema",
];

libfuzzer_sys::fuzz_target!(|text: &str| {
    let mut parts = text.splitn(4, '~');
    let [delimiter, options, left, right] = [(); 4].map(|()| parts.next().unwrap_or(","));
    let spell = |char: char| {
        OPTIONS.get((char as usize).wrapping_sub(0x10)).map_or(char.into(), |&word| word.to_owned())
    };
    let options: String = options.chars().map(spell).collect();
    _ = Dialect::parse(&spec(Storage::Stock, delimiter, &options));
    let Ok(dialect) = Dialect::parse(&spec(Storage::New, delimiter, &options)) else { return };
    let rows = vec![[left, right].map(|value| (!value.is_empty()).then(|| value.into())).to_vec(); 2];
    if let (Ok(header), Ok(body)) = (Writer::new(&dialect).header(&["id".into()]), store(&rows, &dialect)) {
        let file = [header, body].concat();
        let loaded = read_splits(&file, &dialect, plain_layout(&file), file.len() / 3 + 1, 16);
        assert_eq!(loaded.unwrap().concat(), rows, "{dialect:?}");
    }
});
