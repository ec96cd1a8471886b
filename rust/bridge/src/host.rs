//! Calls `pigiron.bridge.Host`.

use std::io;

use jni::objects::{JByteArray, JLongArray, JObject, JString};
use jni::refs::Global;
use jni::{JValue, jni_sig, jni_str};
use pigiron_columns::Type;
use pigiron_engine::{Extent, Host};
use pigiron_plan::FileInfo;
use pigiron_text::{Source, Split};

use crate::boundary::call_java;
use crate::source;

pub struct JavaHost(pub Global<JObject<'static>>);

impl Host for JavaHost {
    fn files(&self, load: usize) -> io::Result<Vec<FileInfo>> {
        call_java(|env| {
            let array =
                env.call_method(&self.0, jni_str!("files"), jni_sig!("(I)[J"), &[JValue::Int(load as i32)])?;
            let array = env.cast_local::<JLongArray>(array.l()?)?;
            let mut lengths = vec![0; array.len(env)?];
            array.get_region(env, 0, &mut lengths)?;
            Ok(lengths
                .into_iter()
                .map(|len| FileInfo { len: len.max(!len) as u64, is_searchable: len >= 0 })
                .collect())
        })
    }

    fn open(&self, load: usize, extent: Extent) -> io::Result<(Box<dyn Source>, Split)> {
        let (load, file) = (JValue::Int(load as i32), JValue::Int(extent.file as i32));
        let args = [load, file, JValue::Long(extent.start as i64), JValue::Long(extent.end as i64)];
        source::open(call_java(|env| {
            let file =
                env.call_method(&self.0, jni_str!("open"), jni_sig!("(IIJJ)Lpigiron/io/FileSource;"), &args)?;
            env.new_global_ref(file.l()?)
        })?)
    }

    fn compute(&self, callback: usize, rows: &[u8]) -> io::Result<Vec<u8>> {
        call_java(|env| {
            let rows = env.byte_array_from_slice(rows)?;
            let args = [JValue::Int(callback as i32), JValue::Object(&rows)];
            let answers = env.call_method(&self.0, jni_str!("compute"), jni_sig!("(I[B)[B"), &args)?;
            env.convert_byte_array(env.cast_local::<JByteArray>(answers.l()?)?)
        })
    }

    fn cast(&self, from: Type, to: Type, rows: &[u8]) -> io::Result<Vec<u8>> {
        call_java(|env| {
            let (from, to) = (env.new_string(format!("{from:?}"))?, env.new_string(format!("{to:?}"))?);
            let rows = env.byte_array_from_slice(rows)?;
            let args = [JValue::Object(&from), JValue::Object(&to), JValue::Object(&rows)];
            let signature = jni_sig!("(Ljava/lang/String;Ljava/lang/String;[B)[B");
            let answers = env.call_method(&self.0, jni_str!("cast"), signature, &args)?;
            env.convert_byte_array(env.cast_local::<JByteArray>(answers.l()?)?)
        })
    }

    fn recall(&self, input: i32, index: i32) -> io::Result<Option<Vec<u8>>> {
        call_java(|env| {
            let args = [JValue::Int(input), JValue::Int(index)];
            let block = env.call_method(&self.0, jni_str!("recall"), jni_sig!("(II)[B"), &args)?.l()?;
            (!block.is_null())
                .then(|| env.convert_byte_array(env.cast_local::<JByteArray>(block)?))
                .transpose()
        })
    }

    fn keep(&self, input: i32, block: &[u8]) -> io::Result<bool> {
        call_java(|env| {
            let block = env.byte_array_from_slice(block)?;
            let args = [JValue::Int(input), JValue::Object(&block)];
            env.call_method(&self.0, jni_str!("keep"), jni_sig!("(I[B)Z"), &args)?.z()
        })
    }

    fn store_run(&self, tuples: &[u8], rows: usize) -> io::Result<Vec<u8>> {
        call_java(|env| {
            let tuples = env.byte_array_from_slice(tuples)?;
            let args = [JValue::Object(&tuples), JValue::Long(rows as i64)];
            let run = env.call_method(&self.0, jni_str!("storeRun"), jni_sig!("([BJ)[B"), &args)?;
            env.convert_byte_array(env.cast_local::<JByteArray>(run.l()?)?)
        })
    }

    fn load_run(&self, run: &[u8]) -> io::Result<Vec<u8>> {
        call_java(|env| {
            let run = env.byte_array_from_slice(run)?;
            let tuples =
                env.call_method(&self.0, jni_str!("loadRun"), jni_sig!("([B)[B"), &[JValue::Object(&run)])?;
            env.convert_byte_array(env.cast_local::<JByteArray>(tuples.l()?)?)
        })
    }

    fn convention(&self, question: &str, argument: &str) -> io::Result<String> {
        call_java(|env| {
            let (question, argument) = (env.new_string(question)?, env.new_string(argument)?);
            let args = [JValue::Object(&question), JValue::Object(&argument)];
            let signature = jni_sig!("(Ljava/lang/String;Ljava/lang/String;)Ljava/lang/String;");
            let answer = env.call_method(&self.0, jni_str!("convention"), signature, &args)?;
            env.cast_local::<JString>(answer.l()?)?.try_to_string(env)
        })
    }

    fn progress(&self) -> io::Result<()> {
        call_java(|env| env.call_method(&self.0, jni_str!("progress"), jni_sig!("()V"), &[])?.v())
    }
}
