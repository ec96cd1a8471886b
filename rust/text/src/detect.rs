//! Whether `NewPigStorage` reads a file as lines or as ctrl-B records.
//!
//! Every split looks at the same bytes, so all agree. Ctrl-B also parts the items of a Hive array, so to find
//! one is not enough: the end of the file and the numbers of fields must favour records, or it is an error.

use crate::Fault;
use crate::scanner::{CTRL_B, Ending, Failure, Index, Range, Row, Scanner};

/// How much of the start of a file is examined.
pub(crate) const HEAD: usize = 1 << 20;
/// How much of its end is, where that can be reached.
pub(crate) const TAIL: usize = 3;
/// The share of rows that must have the same width for a reading to be tidy.
const TIDY: f64 = 0.9;

/// The length of the LF or CRLF that `text` ends with.
pub(crate) fn final_newline(text: &[u8]) -> usize {
    usize::from(text.ends_with(b"\n")) + usize::from(text.ends_with(b"\r\n"))
}

/// What ends the records of a file that starts with `head`, which may be the `whole` of it, and ends with
/// `tail`, which is empty if unknown.
pub(crate) fn ending(lines: &Scanner, head: &[u8], whole: bool, tail: &[u8]) -> Result<Ending, Failure> {
    let newline = final_newline(tail);
    let ends_in_ctrl_b = tail[..tail.len() - newline].ends_with(&[CTRL_B]);
    let scan = || lines.scan(Range::all(head, whole), &mut Index::default());
    let first_ctrl_b = match memchr::memchr(CTRL_B, head).map(|_| scan()) {
        Some(Err((at, Fault::StrayCtrlB))) => at,
        // A quoted newline may be a fault only in lines.
        Some(Err((at, Fault::QuotedLineEnd))) if ends_in_ctrl_b => at,
        _ if whole || !ends_in_ctrl_b || lines.escape.is_some() => return Ok(Ending::Lines),
        _ if lines.ending.occurs_in(head) => return Err((head.len(), Fault::EndsInCtrlB)),
        _ => return Ok(Ending::Bytes(vec![CTRL_B])),
    };

    let text = if whole { &head[..head.len() - newline] } else { head };
    let by_ctrl_b = Reading::of(lines, Ending::Bytes(vec![CTRL_B]), text, whole);
    let without_last_ctrl_b = text.strip_suffix(&[CTRL_B]).filter(|_| whole).unwrap_or(text);
    let by_lines = Reading::of(lines, Ending::Lines, without_last_ctrl_b, whole);
    let newline_after_each = by_ctrl_b.index.rows.iter().all(|row| match &head[row.next as usize..] {
        [] | [b'\r'] => !whole || by_ctrl_b.rows() > 1,
        rest => rest.starts_with(b"\n") || rest.starts_with(b"\r\n"),
    });

    let tidy_lines = by_lines.rows() > 1 && by_lines.width > 1 && by_lines.agreement >= TIDY;
    let tidy_records = by_ctrl_b.rows() > 1 && by_ctrl_b.agreement >= TIDY;
    let only_records_are_tidy = tidy_records && by_ctrl_b.width > 1 && !tidy_lines;
    let is_records = if ends_in_ctrl_b && by_ctrl_b.rows() < 2 {
        !(tidy_lines || whole && without_last_ctrl_b.ends_with(b"\n"))
    } else if ends_in_ctrl_b {
        !tidy_lines || by_ctrl_b.agreement >= by_lines.agreement.min(TIDY)
    } else if newline > 0 {
        // One row of a Hive table can look like two or three records.
        only_records_are_tidy && by_ctrl_b.rows() > 3
    } else {
        let has_no_lines = by_lines.rows() <= usize::from(whole);
        // Newlines at regular intervals make both readings tidy. A table would need four arrays of two items
        // in every row to have so many more records than lines, and would not repeat from its first byte.
        let newlines = |row: usize| {
            let Row { start, next, .. } = by_ctrl_b.index.rows[row];
            memchr::memchr_iter(b'\n', &text[start as usize..next as usize]).count()
        };
        let unlike_a_table = by_ctrl_b.agreement == 1.0
            && by_ctrl_b.width > 1
            && by_ctrl_b.rows() > 3
            && (by_ctrl_b.rows() >= 4 * by_lines.rows() || newlines(0) > 0 && newlines(0) == newlines(1));
        has_no_lines || only_records_are_tidy || unlike_a_table || tidy_records && newline_after_each
    };
    match is_records {
        true if newline_after_each => Ok(Ending::CtrlBAndNewline),
        true => Ok(Ending::Bytes(vec![CTRL_B])),
        false => Err((first_ctrl_b, Fault::Ambiguous)),
    }
}

/// One way to cut the head of a file.
struct Reading {
    index: Index,
    /// The commonest number of fields.
    width: u32,
    /// The share of rows that have it.
    agreement: f64,
}

impl Reading {
    fn of(scanner: &Scanner, ending: Ending, text: &[u8], whole: bool) -> Self {
        let mut index = Index::default();
        // The rows before a fault are evidence enough; the reader reports the fault.
        _ = Scanner { ending, no_ctrl_b: false, ..scanner.clone() }.scan(Range::all(text, whole), &mut index);
        let mut widths: Vec<u32> = index.rows.iter().map(|row| row.width).collect();
        widths.sort_unstable();
        let commonest = widths.chunk_by(u32::eq).max_by_key(|run| run.len()).unwrap_or(&[0]);
        Self { index, width: commonest[0], agreement: commonest.len() as f64 / widths.len().max(1) as f64 }
    }

    fn rows(&self) -> usize {
        self.index.rows.len()
    }
}
