//! Files in memory, which stand in for the JVM's side of a stage.

use std::io::{self, Cursor, Read};
use std::rc::Rc;

use pigiron_columns::Type;
use pigiron_engine::{Extent, Host};
use pigiron_plan::FileInfo;
use pigiron_text::{Layout, Source, Split};

pub struct File {
    pub text: Rc<[u8]>,
    pub is_searchable: bool,
}

/// The files of each LOAD.
pub struct Files(pub Vec<Vec<File>>);

impl Files {
    pub fn infos(&self, load: usize) -> Vec<FileInfo> {
        let info = |file: &File| FileInfo { len: file.text.len() as u64, is_searchable: file.is_searchable };
        self.0[load].iter().map(info).collect()
    }
}

pub fn path(load: usize, file: usize) -> String {
    format!("load{load}/part{file}")
}

impl Host for Files {
    fn files(&self, load: usize) -> io::Result<Vec<FileInfo>> {
        Ok(self.infos(load))
    }

    fn open(&self, load: usize, extent: Extent) -> io::Result<(Box<dyn Source>, Split)> {
        let File { text, is_searchable } = &self.0[load][extent.file];
        let len = text.len() as u64;
        assert!(*is_searchable || (extent.start, extent.end) == (0, len), "{extent:?} cannot be read");
        let split = Split {
            name: path(load, extent.file),
            start: extent.start,
            end: extent.end,
            layout: if *is_searchable { Layout::Plain { len } } else { Layout::Stream },
        };
        Ok((Box::new(Text(Cursor::new(Rc::clone(text)))), split))
    }

    fn compute(&self, callback: usize, _rows: &[u8]) -> io::Result<Vec<u8>> {
        Err(io::Error::other(format!("these plans need no JVM, but callback {callback} was called")))
    }

    fn cast(&self, from: Type, to: Type, _rows: &[u8]) -> io::Result<Vec<u8>> {
        Err(io::Error::other(format!("these plans need no JVM, but {from:?} was cast to {to:?}")))
    }

    fn store_run(&self, _: &[u8], _: usize) -> io::Result<Vec<u8>> {
        Err(io::Error::other("these plans have no large bags"))
    }

    fn load_run(&self, _: &[u8]) -> io::Result<Vec<u8>> {
        Err(io::Error::other("these plans have no large bags"))
    }

    fn progress(&self) -> io::Result<()> {
        Ok(())
    }
}

struct Text(Cursor<Rc<[u8]>>);

impl Source for Text {
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        self.0.read(into)
    }

    fn seek(&mut self, offset: u64) -> io::Result<()> {
        self.0.set_position(offset);
        Ok(())
    }

    fn passed_end(&mut self) -> io::Result<bool> {
        Ok(false)
    }
}
