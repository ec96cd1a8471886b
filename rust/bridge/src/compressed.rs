//! Decodes a compressed file whose stored bytes come from Java.

use std::cell::RefCell;
use std::io::{self, Read};
use std::rc::Rc;

use pigiron_compression::{Format, decoder};
use pigiron_text::{Source, Split};

use crate::source::JavaSource;

/// The stored bytes. A decoder owns its input, and each seek makes a new decoder, so they are shared.
#[derive(Clone)]
struct Stored(Rc<RefCell<JavaSource>>);

impl Read for Stored {
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        self.0.borrow_mut().read(into)
    }
}

struct Decoded {
    stored: Stored,
    format: Format,
    name: String,
    text: Box<dyn Read>,
    position: u64,
}

pub fn open(java: JavaSource, format: Format, split: &Split) -> Box<dyn Source> {
    let (stored, name) = (Stored(Rc::new(RefCell::new(java))), split.name.clone());
    Box::new(Decoded { stored, format, name, text: Box::new(io::empty()), position: 0 })
}

impl Decoded {
    fn named(&self, error: &io::Error) -> io::Error {
        let cause = match error.kind() {
            io::ErrorKind::UnexpectedEof => "it ends in the middle of its compressed data".into(),
            _ => error.to_string(),
        };
        io::Error::other(format!(
            "Cannot read {} after {} bytes of text: {cause}. Check that the file is whole, and that its \
             extension names its format",
            self.name, self.position
        ))
    }
}

impl Source for Decoded {
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        let count = self.text.read(into).map_err(|error| self.named(&error))?;
        self.position += count as u64;
        Ok(count)
    }

    fn seek(&mut self, offset: u64) -> io::Result<()> {
        self.stored.0.borrow_mut().seek(offset)?;
        self.position = 0;
        self.text =
            decoder(self.format, Box::new(self.stored.clone())).map_err(|error| self.named(&error))?;
        Ok(())
    }

    fn passed_end(&mut self) -> io::Result<bool> {
        Ok(false)
    }
}
