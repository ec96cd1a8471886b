//! Reads HDFS without Java where `pigiron.io.FileSource` allows it, and through Java after any error.

use std::io::{self, Read};
use std::panic::{AssertUnwindSafe, catch_unwind};

use pigiron_hdfs::{FileSystem, Reader};
use pigiron_text::{Layout, Source, Split};

use crate::source::JavaSource;

struct HdfsSource {
    java: JavaSource,
    /// None once Hadoop's stream has taken over.
    reader: Option<Reader>,
}

/// The native reader in front of `java` if it may and can open the file, else `java` itself.
pub fn prefer(java: JavaSource, split: &Split) -> io::Result<Box<dyn Source>> {
    let (Layout::Plain { len }, [url, user, path, settings @ ..]) =
        (split.layout, &java.native_access()?[..])
    else {
        return Ok(Box::new(java));
    };
    let settings = settings.as_chunks().0.iter().cloned().map(|[name, value]| (name, value));
    match without_panic(|| FileSystem::shared(url, user, settings)?.open(path, len, split.start..split.end)) {
        Ok(reader) => Ok(Box::new(HdfsSource { java, reader: Some(reader) })),
        Err(error) => {
            java.native_read_failed(&error)?;
            Ok(Box::new(java))
        }
    }
}

/// hdfs-native panics on some answers that it does not expect, which Hadoop's client may well understand.
fn without_panic<T>(work: impl FnOnce() -> io::Result<T>) -> io::Result<T> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|_| Err(io::Error::other("hdfs-native panicked")))
}

impl Source for HdfsSource {
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        if let Some(reader) = &mut self.reader {
            let outcome = without_panic(|| reader.read(into));
            let position = reader.position();
            match outcome {
                Ok(count) => return self.java.read_natively(count, position).map(|()| count),
                Err(error) => {
                    self.reader = None;
                    self.java.native_read_failed(&error)?;
                    self.java.seek(position)?;
                }
            }
        }
        self.java.read(into)
    }

    fn seek(&mut self, offset: u64) -> io::Result<()> {
        let Some(reader) = &mut self.reader else { return self.java.seek(offset) };
        reader.seek(offset);
        Ok(())
    }

    fn passed_end(&mut self) -> io::Result<bool> {
        self.java.passed_end()
    }
}
