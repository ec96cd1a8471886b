//! Random data, delimiters, options, split sizes and buffer sizes.

mod support;

use fastrand::Rng;
use pigiron_text::{Storage, Writer};
use support::plain::Format;
use support::{Row, plain_layout, read_splits, store};

#[test]
fn every_split_has_the_rows_of_a_plain_scan() {
    let mut rng = Rng::with_seed(1);
    for _ in 0..6000 {
        let format = Format::random(&mut rng);
        let text = format.random_text(&mut rng, 24);
        let (split, read_size) = ([4, 40, 400][rng.usize(..3)], [4, 100, 1000][rng.usize(..3)]);
        format.check(&text, rng.usize(1..split), rng.usize(1..read_size));
    }
}

#[test]
fn what_is_stored_loads_back_and_protected_values_are_never_refused() {
    let mut rng = Rng::with_seed(2);
    let (mut stored, mut refused) = (0, 0);
    for _ in 0..20_000 {
        let format = Format::random(&mut rng);
        let Some(dialect) = format.dialect(Storage::New) else { continue };
        let (height, width) = (rng.usize(1..4), rng.usize(1..4));
        let mut value = || (rng.u8(..6) > 0).then(|| format.random_text(&mut rng, 3));
        let mut rows: Vec<Row> = (0..height).map(|_| (0..width).map(|_| value()).collect()).collect();
        let Ok(body) = store(&rows, &dialect) else {
            // Where the record delimiter starts with the field delimiter, even nulls can spell it.
            let ambiguous = format.record.as_ref().is_some_and(|record| record.starts_with(&format.field));
            let protected = if format.csv { !format.singleline || format.escape } else { format.escape };
            let unquotable = format.singleline && format.record.is_some();
            assert!(ambiguous || !protected || unquotable, "{rows:?} as {format:?}");
            refused += 1;
            continue;
        };
        let file = [Writer::new(&dialect).header(&vec!["id".into(); width]).unwrap(), body].concat();
        if !format.csv && format.null.is_none() {
            rows.iter_mut().flatten().for_each(|value| _ = value.take_if(|value| value.is_empty()));
        }
        let dialect = dialect.with_columns(Some(width));
        let loaded = read_splits(&file, &dialect, plain_layout(&file), rng.usize(1..80), rng.usize(1..200));
        assert_eq!(
            loaded.map(|rows| rows.concat()).ok(),
            Some(rows),
            "{} as {format:?}",
            file.escape_ascii()
        );
        stored += 1;
    }
    assert!(stored > 5000 && refused > 1000, "{stored} stored, {refused} refused");
}
