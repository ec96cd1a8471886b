//! Inputs that break other readers. `load` reads each at every split and buffer size.

mod support;

use std::rc::Rc;

use pigiron_text::{Dialect, DialectSpec, Layout, Splitting, Storage};
use support::{drain, load, new, open, plain_layout, read_splits, rows, spec, stock};

#[track_caller]
fn check(dialect: &Dialect, bytes: &[u8], expected: &[&[&str]]) {
    assert_eq!(load(bytes, dialect), Ok(rows(expected)));
}

#[track_caller]
fn check_fails(dialect: &Dialect, bytes: &[u8], words: &[&str]) {
    let error = load(bytes, dialect).unwrap_err();
    assert!(words.iter().all(|word| error.contains(word)), "{error}");
}

const TWO_ROWS: &[&[&str]] = &[&["1", "a"], &["2", "b"]];

#[test]
fn ctrl_b_records_keep_their_newlines() {
    let dialect = new("\x01", "");
    check(&dialect, b"1\x01up\ndown\x022\x01flat\x02", &[&["1", "up\ndown"], &["2", "flat"]]);
    check(&dialect, b"1\x01a\nb\x02\n2\x01c\x02\n", &[&["1", "a\nb"], &["2", "c"]]);
    check(&dialect, b"1\x01a\nb\x02\r\n2\x01c\x02\r\n", &[&["1", "a\nb"], &["2", "c"]]);
    check(&dialect, b"1\x01a\nb\x02", &[&["1", "a\nb"]]);
    check(&dialect, b"1\x01a\nb\x022\x01c\nd", &[&["1", "a\nb"], &["2", "c\nd"]]);
    check(&dialect, b"a\x02\nb\x02c\x01d\x02", &[&["a"], &["\nb"], &["c", "d"]]);
}

#[test]
fn the_new_storage_reads_ctrl_b_records_and_lines_alike() {
    for text in ["1,a\x022,b\x02\n", "1,a\x022,b", "1,a\n2,b\n", "1,a\r\n2,b", "1,a\r2,b\r", "1,a\x02\n2,b"] {
        check(&new(",", ""), text.as_bytes(), TWO_ROWS);
    }
    check(&new(",", ""), b"1,a\x022,b\x021,a\x022,b\n", &[TWO_ROWS, TWO_ROWS].concat());
}

#[test]
fn a_hive_table_is_never_cut_at_its_arrays() {
    let table = b"1\x01a\x02b\n2\x01c\x02d\x02e\n";
    check_fails(&new("\x01", ""), table, &["feed.dat, at offset 3", "-record"]);
    check_fails(&new("\x01", ""), b"1\x01a\x02b\n2\x01c\x02d", &["-record"]);
    check_fails(&new("\x01", ""), b"1\x01a\x02b\n2\x01c\n3\x01d\x02\n", &["-record"]);
    check_fails(&new("\x01", ""), b"1\x01a\x02b\x01c\n", &["-record"]);
    for dialect in [new("\x01", "-record=\\n"), stock("\x01", "")] {
        check(&dialect, table, &[&["1", "a\x02b"], &["2", "c\x02d\x02e"]]);
    }
}

#[test]
fn a_ctrl_b_after_many_lines_is_an_error_at_every_split_size() {
    let lines = "1,some text that fills the line out\n".repeat(40_000);
    for file in [format!("{lines}\x02"), format!("{lines}2,a\x02b\n3,c\n"), "1,a\n2,b\n\x02".into()] {
        for layout in [plain_layout(file.as_bytes()), Layout::Blocks, Layout::Stream] {
            for split in [500_000, 1 << 21] {
                let error = read_splits(file.as_bytes(), &new(",", ""), layout, split, 1 << 16).unwrap_err();
                assert!(error.to_string().contains("-record"), "{error}");
            }
        }
    }
}

#[test]
fn every_split_of_a_large_file_finds_its_ctrl_b_records() {
    for end in ["\x02", "\x02\n"] {
        let record = |n: usize| format!("{n},a note of some length{}{end}", "\nand more".repeat(n % 3));
        let file: String = (0..35_000).map(record).collect();
        for layout in [plain_layout(file.as_bytes()), Layout::Blocks] {
            let found =
                read_splits(file.as_bytes(), &new(",", ""), layout, 700_001, 1 << 16).unwrap().concat();
            assert!(
                found
                    .into_iter()
                    .map(|row| row[0].clone())
                    .eq((0..35_000).map(|n| Some(n.to_string().into())))
            );
        }
    }
}

#[test]
fn a_compressed_file_is_judged_by_its_start_alone() {
    let second_row = |unit: &str| {
        let file = unit.replace('_', &"y".repeat(110)).repeat(10_000 / unit.matches('_').count());
        read_splits(file.as_bytes(), &new(",", ""), Layout::Stream, 0, 1 << 16).map(|rows| rows[0][1].clone())
    };
    assert_eq!(second_row("_,a\nb\x02").unwrap()[1], Some("a\nb".into()));
    assert_eq!(second_row("_,a\x02_,b\x02_,c\x02_,d\ne\x02").unwrap()[1], Some("b".into()));
    for table in ["_,a\x02b\n", "_,a\n_,a\x02b\n", "_,a\x02b,c\x02d\n", "_,a\x02b\x02c\x02d\x02e\n"] {
        assert!(second_row(table).unwrap_err().to_string().contains("-record"), "{table:?}");
    }
}

#[test]
fn a_named_delimiter_leaves_other_line_ends_alone() {
    check(&new(",", "\r\n"), b"1,p\nq\r\n2,r\rs\r\n", &[&["1", "p\nq"], &["2", "r\rs"]]);
    check(&new(",", "-record=\\s\\u001E"), b"1,a \x1E2,b \x1E\n", TWO_ROWS);
    check(&stock(",", "-record=;"), b"1,a;\n", &[&["1", "a"], &["\n"]]);
}

#[test]
fn the_jobs_delimiter_applies_unless_the_load_names_its_own() {
    let with_job =
        |storage, options| DialectSpec { job_record: Some(b";".into()), ..spec(storage, ",", options) };
    check(&Dialect::parse(&with_job(Storage::Stock, "")).unwrap(), b"1,a;2,b", TWO_ROWS);
    check(&Dialect::parse(&with_job(Storage::New, "")).unwrap(), b"1,a;2,b", TWO_ROWS);
    check(&Dialect::parse(&with_job(Storage::New, "|")).unwrap(), b"1,a|2,b", TWO_ROWS);
    check(&Dialect::parse(&with_job(Storage::Records, "")).unwrap(), b"1,a;2\n", &[&["1,a"], &["2\n"]]);
}

#[test]
fn field_delimiters_may_be_long_or_outside_ascii() {
    check(&new(";;", ""), b"1;;a;b;;z\n", &[&["1", "a;b", "z"]]);
    check(&stock(";;", ""), b"1;;;a\n", &[&["1", ";a"]]);
    check(&new("þ", ""), b"1\xC3\xBEa\n", &[&["1", "a"]]);
    for dialect in [new("þ", "-charset=ISO-8859-1"), new("\\xFE", ""), stock("þ", "")] {
        check(&dialect, b"1\xFEa\n", &[&["1", "a"]]);
    }
}

#[test]
fn charsets_are_decoded() {
    check(&new(",", "-charset=windows-1252"), b"1,caf\xE9\x80\n", &[&["1", "café€"]]);
    check(&new(",", "-charset=ISO-8859-1"), b"1,\x80\n", &[&["1", "\u{80}"]]);
    check(&new(",", "-charset=Shift_JIS -csv"), b"\"\x95\\\",b\n", &[&["表", "b"]]);
}

#[test]
fn escapes_and_nulls_are_hives_and_mysqls() {
    let file = b"1,\\N\n2,\\\\N\n3,a\\,b\n4,a\\\nb\n5,\\n\\r\\0\n6,\n";
    let expected: &[&[&str]] =
        &[&["1", "~"], &["2", "\\N"], &["3", "a,b"], &["4", "a\nb"], &["5", "\n\r\0"], &["6", ""]];
    check(&new(",", "-escape=\\ -null=\\N"), file, expected);
    check(&new(",", "-escape=\\"), b"\\N,,a\\\x02\n", &[&["~", "~", "a\x02"]]);
}

#[test]
fn csv_is_excels_and_pythons() {
    let csv = new(",", "-csv");
    check(&csv, b"1,\"a,\n\"\"b\"\"\",z\n2,c,y\n", &[&["1", "a,\n\"b\"", "z"], &["2", "c", "y"]]);
    check(&csv, b"\xEF\xBB\xBF\"\",,5\" nail,\"a\"b\r\n", &[&["", "~", "5\" nail", "ab"]]);
    check(&csv, b"1,\"a\x02\"\n", &[&["1", "a\x02"]]);
    check(&csv, b"1,\"a\"\x022,\"b\"\x02", TWO_ROWS);
    check_fails(&csv, b"1,a\n2,\"b\n3,c\n", &["offset 6", "never closed"]);
    check_fails(&csv, b"a,\"x\nb,y\nc,\"z\"\nd,w\n", &["offset 2", "never closed"]);
    check_fails(&new(",", "-csv -singleline"), b"1,\"a\nb\"\n", &["offset 2", "-singleline"]);
}

#[test]
fn mysql_leaves_a_carriage_return_unescaped() {
    check(&new(",", "-escape=\\"), b"1,a\r\\\nb,9\r\n2,c\rd\n", &[&["1", "a\r\nb", "9"], &["2", "c\rd"]]);
}

#[test]
fn a_header_is_skipped_once() {
    check(&new(",", "-record=; -header"), b"id,v;1,a;2,b;", TWO_ROWS);
    check(&new(",", "-header=3"), b"Title\r\n\r\nid,v\r\n1,a\r\n2,b\r\n", TWO_ROWS);
    check(&new(",", "-header=3"), b"id,v\n", &[]);
}

#[test]
fn only_the_files_own_byte_order_mark_is_dropped() {
    for dialect in [stock(",", ""), new(",", "")] {
        check(&dialect, b"\xEF\xBB\xBF1,a\n\xEF\xBB\xBF\n", &[&["1", "a"], &["\u{FEFF}"]]);
        check(&dialect, b"\xEF\xBB\xBF", &[]);
    }
    check_fails(&new(",", ""), b"\xFF\xFE1\0\n\0", &["UTF-16"]);
    check_fails(&new(",", "-charset=latin1"), b"\xEF\xBB\xBF1\n", &["UTF-8", "-charset"]);
}

#[test]
fn a_delimiter_is_found_where_it_overlaps_itself_or_the_data() {
    check(&new(",", "</r>"), b"a<</r>b</</r>c", &[&["a<"], &["b</"], &["c"]]);
    check(&new(",", "-record=--="), b"x---=y--=z", &[&["x-"], &["y"], &["z"]]);
    check(&new(",", "##"), b"a###b##c##d", &[&["a"], &["#b"], &["c"], &["d"]]);
    check(&new(",", "\n\n"), b"a\n\n\nb\n\nc", &[&["a"], &["\nb"], &["c"]]);
    check(&new("~|", "||"), b"a~|||b||", &[&["a", "~"], &["b"]]);
    check(&new(",", "=>"), b"1=x=>2=x=>3=x=>", &[&["1=x"], &["2=x"], &["3=x"]]);
}

#[test]
fn a_run_of_delimiters_may_be_longer_than_one_look_back() {
    let file = format!("a{}b", "#".repeat(10_001));
    let found = read_splits(file.as_bytes(), &new(",", "##"), plain_layout(file.as_bytes()), 4500, 1000)
        .unwrap()
        .concat();
    assert_eq!((found.len(), &found[5000]), (5001, &rows(&[&["#b"]])[0]));
}

#[test]
fn files_are_split_only_where_that_is_safe() {
    use Splitting::{Anywhere, LookingBack, Never};
    let cases =
        [("", Anywhere), ("=>", Anywhere), ("-header -csv -singleline", Anywhere), ("##", LookingBack)];
    for (options, expected) in [
        cases,
        [("-escape=\\", LookingBack), ("-header=2", LookingBack), ("aba", LookingBack), ("-csv", Never)],
    ]
    .concat()
    {
        assert_eq!(new(",", options).splitting(), expected, "{options}");
    }
    let error =
        open(&Rc::from(*b"a\nb\n"), &new(",", "-csv"), (1, 4), Layout::Plain { len: 4 }, 8).err().unwrap();
    assert!(error.to_string().contains("read whole"), "{error}");
}

#[test]
fn a_record_over_the_limit_fails_and_one_over_hadoops_is_skipped() {
    let limited = |skip_from| {
        Dialect::parse(&DialectSpec { max_record: 6, skip_from, ..spec(Storage::Stock, ",", "") })
    };
    let file = b"1,a\n123456789012\n2,b\n";
    check_fails(
        &limited(None).unwrap(),
        file,
        &["feed.dat, at offset 4", "a line end", "pigiron.record.max"],
    );
    check(&limited(None).unwrap(), b"123456\r\n", &[&["123456"]]);
    check(&limited(Some(5)).unwrap(), file, TWO_ROWS);
    check(&limited(Some(5)).unwrap(), b"1,a\n1234\n2,b\n123456789", TWO_ROWS);
}

#[test]
fn offsets_are_hadoops_and_whole_records_are_never_null() {
    let file = Rc::from(*b"\xEF\xBB\xBFa,b\r\n\nc");
    let open = || open(&file, &stock(",", ""), (0, 10), plain_layout(&file), 64).unwrap();
    assert!(drain(open()).unwrap().iter().map(|&(offset, _)| offset).eq([0, 8, 9]));
    let records = open().next_records().unwrap().unwrap();
    assert!(records.whole(None).iter().eq([Some(&b"a,b"[..]), Some(b""), Some(b"c")]));
    assert!(records.field(1, Some(&[2, 0])).iter().eq([None, Some(&b"b"[..])]));
}
