//! Files as people and other programs save them.

mod support;

use pigiron_text::{Dialect, DialectSpec, Header, Layout, Storage, Writer};
use support::{Row, new, plain_layout, read_splits, rows, spec, stock, store};

const CLEAN: &[&[&str]] = &[&["1", "oak", "2.5"], &["2", "ash", "3"]];
const BODY: &str = "1,oak,2.5\n2,ash,3\n";

/// The rows or the error, which are the same at every split size.
fn load(text: &str, dialect: &Dialect, columns: Option<usize>) -> Result<Vec<Row>, String> {
    let (bytes, dialect) = (text.as_bytes(), dialect.clone().with_columns(columns));
    let read = |layout, split| {
        read_splits(bytes, &dialect, layout, split, 7).map(|rows| rows.concat()).map_err(|e| e.to_string())
    };
    let whole = read(Layout::Stream, 0);
    for split in 1..=bytes.len() {
        assert_eq!(read(plain_layout(bytes), split), whole, "{text:?} in splits of {split}");
    }
    whole
}

#[track_caller]
fn check_fails(text: &str, dialect: &Dialect, columns: Option<usize>, words: &str) {
    let error = load(text, dialect, columns).unwrap_err();
    assert!(error.contains(words), "{error}");
}

#[test]
fn blank_lines_and_a_separator_line_are_no_rows() {
    for text in [
        "id,name,amount\n\n1,oak,2.5\n  \n\t\n2,ash,3\n\n\n",
        "id,name,amount\r\n1,oak,2.5\r\n\r\n2,ash,3\r\n\x1A",
        "\n \nid,name,amount\n1,oak,2.5\n2,ash,3\n",
        "sep=,\nid,name,amount\n1,oak,2.5\n2,ash,3\n",
        "\u{FEFF}\"sep=,\"\r\nid,name,amount\n1,oak,2.5\n2,ash,3\n",
    ] {
        for dialect in [new(",", "-csv -header"), stock(",", "-header")] {
            assert_eq!(load(text, &dialect, Some(3)), Ok(rows(CLEAN)), "{text:?}");
            assert_eq!(load(text, &dialect, None), Ok(rows(CLEAN)), "{text:?}");
        }
    }
    assert_eq!(load(&format!("sep=,\n\n{BODY}"), &new(",", ""), Some(3)), Ok(rows(CLEAN)));
    assert_eq!(load(&format!("sep=,\na,b,c\n{BODY}"), &new(",", "-header=2"), Some(3)), Ok(rows(CLEAN)));
}

#[test]
fn a_split_of_bzip2_never_takes_a_late_header_for_a_row() {
    let (text, dialect) = (format!("sep=,\nid,name,amount\n{BODY}"), new(",", "-header"));
    for split in 1..text.len() {
        match read_splits(text.as_bytes(), &dialect, Layout::Blocks, split, 7) {
            Ok(found) => assert_eq!(found.concat(), rows(CLEAN)),
            Err(error) => {
                assert!(split <= "sep=,".len() && error.to_string().contains("-header=2"), "{error}")
            }
        }
    }
}

#[test]
fn stock_keeps_every_line() {
    let expected = rows(&[&["sep=", "~"], &["~"], &["1;a;2"]]);
    assert_eq!(load("sep=,\n\n1;a;2\n", &stock(",", "-tagFile"), Some(3)), Ok(expected));
}

#[test]
fn what_a_store_wrote_is_never_taken_for_a_blank_line_a_title_or_another_dialect() {
    let tables: [&[&[&str]]; 4] = [
        &[&["~"], &[" "], &["a;b;c"], &["d;e;f"], &["g;h;i"], &["j;k;l"]],
        &[&["sep=;"], &["~"]],
        &[&["sep=", "~"], &["~", "~"], &[" ", "~"], &["id", "name"]],
        &[&["Sales", "~", "~"], &["~", "~", "~"], &["a;b", "c;d", "e"]],
    ];
    for table in tables.map(rows) {
        let names: Vec<String> = (0..table[0].len()).map(|column| format!("c{column}")).collect();
        for options in ["", "-csv", "-header", "-header=3", "-csv -header", "-escape=\\ -null=\\N -header"] {
            for dialect in [new(",", options), stock("\\t", options)] {
                let file = [Writer::new(&dialect).header(&names).unwrap(), store(&table, &dialect).unwrap()];
                let text = String::from_utf8(file.concat()).unwrap();
                for columns in [None, Some(1), Some(names.len())] {
                    assert_eq!(load(&text, &dialect, columns).as_ref(), Ok(&table), "{text:?}, {options}");
                }
            }
        }
    }
}

#[test]
fn a_title_above_the_header_is_an_error_that_gives_the_number() {
    for (top, number) in [("Sales\n\n", 3), ("Sales,,\n,,\n", 3), ("Sales\n", 2), ("Sales, 2024\nAll\n\n", 4)]
    {
        let (text, option) = (format!("{top}id,name,amount\n{BODY}"), format!("-header={number}"));
        check_fails(&text, &new(",", "-csv -header"), Some(3), &option);
        assert_eq!(load(&text, &new(",", &option), Some(3)), Ok(rows(CLEAN)));
        assert!(load(&text, &new(",", "-header=1"), Some(3)).is_ok());
    }
    for top in [",name,amount\n", "id,,\n", "# exported today\n"] {
        assert_eq!(load(&format!("{top}{BODY}"), &new(",", "-header"), Some(3)), Ok(rows(CLEAN)), "{top}");
    }
}

#[test]
fn another_delimiter_is_an_error_that_names_it() {
    let with_header = new(",", "-csv -header");
    for columns in [None, Some(2), Some(3), Some(4)] {
        check_fails("id;name;amount\n1;oak;2,5\n", &with_header, columns, "by ';', not by ','");
        check_fails("\"id\"\t\"name\"\t\"amount\"\n1\t\"oak\"\t2\n", &with_header, columns, "by '\\t'");
        check_fails("sep=|\nid|name\n", &with_header, columns, "by '|'");
    }
    check_fails("Sales\n\nid;name;amount\n1;oak;2\n2;ash;3\n", &with_header, Some(3), "by ';'");
    check_fails("Sales\n\nid;name;amount\n1;oak;2\n", &new(",", "-header=3"), Some(3), "by ';'");
    check_fails("id;amount\n1;2,5\n2;3,5\n", &with_header, Some(2), "by ';'");
    check_fails("1;oak;2,5\n2;ash;3\n", &new(",", ""), Some(3), "-header=0");
    check_fails("1\x01oak\n", &new("\\t", ""), Some(2), "by '\\u0001'");
    assert_eq!(load("1;oak\n", &new(",", "-header=0"), Some(2)), Ok(rows(&[&["1;oak"]])));
    assert_eq!(load("1,a;b;c\n", &new(",", ""), Some(3)), Ok(rows(&[&["1", "a;b;c"]])));
    assert_eq!(load("1\t(a,b,c)\n", &new("\\t", ""), Some(3)), Ok(rows(&[&["1", "(a,b,c)"]])));
}

#[test]
fn a_name_in_another_column_than_in_the_first_file_is_an_error() {
    let dialect = |options| {
        let names = ["id", "name", "amount"].map(String::from).to_vec();
        let first_header = Some(Header { file: "first.csv".into(), names });
        Dialect::parse(&DialectSpec { first_header, ..spec(Storage::New, ",", options) }).unwrap()
    };
    for header in ["ID, Name ,\"amount\"", "key,name,total", "id,name,amount,note"] {
        assert_eq!(load(&format!("{header}\n{BODY}"), &dialect("-csv -header"), Some(3)), Ok(rows(CLEAN)));
    }
    let (moved, words) =
        (format!("id,AMOUNT,name\n{BODY}"), "'amount' in column 2, but first.csv has it in column 3");
    check_fails(&moved, &dialect("-header"), Some(3), words);
    check_fails(&format!("Sales\n{moved}"), &dialect("-header=2"), None, words);
    check_fails("id,region,name,amount\n", &dialect("-header"), Some(3), "'name' in column 3");
    assert!(load(&moved, &dialect("-header"), Some(1)).is_ok());
    assert_eq!(load(&moved, &dialect("-header=1"), Some(3)), Ok(rows(CLEAN)));
}

#[test]
fn other_quotes_and_sparks_escapes_load_and_store() {
    let single: &[&[&str]] = &[&["1", "oak, red", "it's"], &["2", "\"a\"", ""]];
    let spark: &[&[&str]] = &[&["1", "a \"b\", c", "x,\\"], &["2", "D:\\temp\\new", ""]];
    for (options, text, table) in [
        ("-quote='", "1,'oak, red','it''s'\n2,\"a\",''\n", single),
        ("-quoteescape=\\", "1,\"a \\\"b\\\", c\",\"x,\\\\\"\n2,D:\\temp\\new,\"\"\n", spark),
    ] {
        assert_eq!(load(text, &new(",", options), Some(3)), Ok(rows(table)));
        assert_eq!(store(&rows(table), &new(",", options)), Ok(text.into()));
    }
    assert_eq!(load("\"a,\\temp\"", &new(",", "-quoteescape=\\"), None), Ok(rows(&[&["a,\\temp"]])));
}
