//! Piggybank's own way through a record, byte by byte, which covers any misplaced quote.

use super::{QUOTE, Syntax};

/// A record as far as it has been read. Its values are laid out as a scan leaves them: one byte between
/// two, and a further pair of quotes around one that starts with a quote. That is never longer than the
/// text that they were read from, since a leading quote takes three.
#[derive(Debug, Default)]
pub(super) struct Record {
    pub text: Vec<u8>,
    /// Where each finished value ends.
    pub ends: Vec<u32>,
    in_quotes: bool,
    /// Whether the last quote seen inside quotes is still unpaired.
    after_quote: bool,
}

impl Record {
    pub fn clear(&mut self) {
        self.text.clear();
        self.ends.clear();
        (self.in_quotes, self.after_quote) = (false, false);
    }

    /// Reads a line without its end, and returns whether that completes the record.
    pub fn read_line(&mut self, line: &[u8], delimiter: u8, syntax: Syntax) -> bool {
        let mut bytes = line.iter().copied().peekable();
        let mut in_field = false;
        while let Some(byte) = bytes.next() {
            let ends_field = match self.in_quotes {
                true => self.after_quote && (byte == delimiter || byte == b'\n'),
                false => byte == delimiter,
            };
            in_field = !ends_field;
            if ends_field {
                self.end_field();
            } else if byte != QUOTE {
                self.text.push(byte);
            } else if syntax.is_excel
                && (self.in_quotes || self.text.len() > self.field_start())
                && bytes.next_if_eq(&QUOTE).is_some()
            {
                self.text.push(QUOTE);
            } else if !self.in_quotes {
                (self.in_quotes, self.after_quote) = (true, false);
            } else if self.after_quote {
                self.after_quote = false;
                self.text.push(QUOTE);
            } else {
                (self.in_quotes, self.after_quote) = (bytes.peek().is_some(), true);
            }
        }
        if syntax.is_multiline && self.in_quotes {
            // The line end is part of the value, unless a closing quote came at some point before it.
            match self.after_quote {
                true => self.end_field(),
                false => self.text.push(b'\n'),
            }
            return false;
        }
        if in_field || syntax.is_excel {
            self.end_field();
        }
        self.text.pop();
        true
    }

    fn field_start(&self) -> usize {
        self.ends.last().map_or(0, |&end| end as usize + 1)
    }

    fn end_field(&mut self) {
        let start = self.field_start();
        if self.text.get(start) == Some(&QUOTE) {
            self.text.insert(start, QUOTE);
            self.text.push(QUOTE);
        }
        self.ends.push(self.text.len() as u32);
        self.text.push(b',');
        self.in_quotes = false;
    }
}
