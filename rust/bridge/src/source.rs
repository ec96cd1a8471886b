//! Reads through `pigiron.io.FileSource`.

use std::io;

use jni::objects::{JObject, JObjectArray, JString};
use jni::refs::Global;
use jni::{JValue, jni_sig, jni_str};
use pigiron_compression::Format;
use pigiron_text::{Layout, Source, Split};

use crate::boundary::call_java;
use crate::{compressed, hdfs};

pub struct JavaSource(Global<JObject<'static>>);

pub fn open(file: Global<JObject<'static>>) -> io::Result<(Box<dyn Source>, Split)> {
    let source = JavaSource(file);
    let split = call_java(|env| {
        let mut number =
            |method| env.call_method(&source.0, method, jni_sig!("()J"), &[])?.j().map(|n| n as u64);
        let (start, end, len) =
            (number(jni_str!("start"))?, number(jni_str!("end"))?, number(jni_str!("length"))?);
        let layout = match env.call_method(&source.0, jni_str!("layout"), jni_sig!("()I"), &[])?.i()? {
            0 => Layout::Plain { len },
            1 => Layout::Stream,
            _ => Layout::Blocks,
        };
        let name = env.call_method(&source.0, jni_str!("name"), jni_sig!("()Ljava/lang/String;"), &[])?;
        Ok(Split { name: env.cast_local::<JString>(name.l()?)?.try_to_string(env)?, start, end, layout })
    })?;
    let source = match source.format()? {
        Some(format) => compressed::open(source, format, &split),
        None => hdfs::prefer(source, &split)?,
    };
    Ok((source, split))
}

impl JavaSource {
    /// The format that we are to decode, if Java gives the file's bytes as they are stored.
    fn format(&self) -> io::Result<Option<Format>> {
        let name = call_java(|env| {
            let name = env.call_method(&self.0, jni_str!("format"), jni_sig!("()Ljava/lang/String;"), &[])?;
            env.cast_local::<JString>(name.l()?)?.try_to_string(env)
        })?;
        Ok(Some(match name.as_str() {
            "" => return Ok(None),
            "deflate" => Format::Deflate,
            "bzip2" => Format::Bzip2,
            "zstd" => Format::Zstd,
            "lz4" => Format::Lz4,
            "snappy" => Format::Snappy,
            _ => return Err(io::Error::other(format!("there is no decoder for {name}"))),
        }))
    }

    /// The URL, the user, the path, and each setting's name and value; empty if only Java may read the file.
    pub fn native_access(&self) -> io::Result<Vec<String>> {
        call_java(|env| {
            let texts =
                env.call_method(&self.0, jni_str!("nativeAccess"), jni_sig!("()[Ljava/lang/String;"), &[])?;
            let texts = env.cast_local::<JObjectArray<JString>>(texts.l()?)?;
            (0..texts.len(env)?)
                .map(|i| env.with_local_frame(1, |env| texts.get_element(env, i)?.try_to_string(env)))
                .collect()
        })
    }

    pub fn read_natively(&self, count: usize, position: u64) -> io::Result<()> {
        let args = [JValue::Int(count as i32), JValue::Long(position as i64)];
        call_java(|env| env.call_method(&self.0, jni_str!("readNatively"), jni_sig!("(IJ)V"), &args)?.v())
    }

    pub fn native_read_failed(&self, error: &io::Error) -> io::Result<()> {
        call_java(|env| {
            let reason = env.new_string(error.to_string())?;
            let args = [JValue::Object(&reason)];
            env.call_method(&self.0, jni_str!("nativeReadFailed"), jni_sig!("(Ljava/lang/String;)V"), &args)?
                .v()
        })
    }
}

impl Source for JavaSource {
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        call_java(|env| {
            // SAFETY: `into` is borrowed for the whole call, and `FileSource.read` does not keep the buffer.
            let buffer =
                unsafe { env.new_direct_byte_buffer(into.as_mut_ptr(), into.len().min(i32::MAX as usize)) }?;
            let args = [JValue::Object(&buffer)];
            Ok(env.call_method(&self.0, jni_str!("read"), jni_sig!("(Ljava/nio/ByteBuffer;)I"), &args)?.i()?
                as usize)
        })
    }

    fn seek(&mut self, offset: u64) -> io::Result<()> {
        call_java(|env| {
            env.call_method(&self.0, jni_str!("seek"), jni_sig!("(J)V"), &[JValue::Long(offset as i64)])?.v()
        })
    }

    fn passed_end(&mut self) -> io::Result<bool> {
        call_java(|env| env.call_method(&self.0, jni_str!("passedEnd"), jni_sig!("()Z"), &[])?.z())
    }
}

impl Drop for JavaSource {
    fn drop(&mut self) {
        // Nothing is lost if a file that was only read fails to close.
        _ = call_java(|env| env.call_method(&self.0, jni_str!("close"), jni_sig!("()V"), &[])?.v());
    }
}
