//! The entry points of `pigiron.bridge.Native`. Each only unpacks, calls and converts.
//!
//! Who owns what: Java arrays are copied at the call and not kept. A file is read through a direct
//! buffer over Rust's memory, which Java must not keep past that read. A stage belongs to the Java
//! object that holds its handle. Java is called only on the thread that called us.

#![allow(unsafe_code, missing_docs)]

mod boundary;
mod compressed;
mod hdfs;
mod host;
mod logging;
mod planning;
mod source;
mod stages;

use std::rc::Rc;

use jni::objects::{JByteArray, JClass, JObject};
use jni::sys::{jint, jlong};
use jni::{EnvUnowned, JValue, jni_sig, jni_str};
use pigiron_engine::{Extent, FileSampler, Input, Stage};
use pigiron_plan::from_json;
use pigiron_text::{Dialect, Reader, Writer};

use boundary::{Result, enter};

#[unsafe(no_mangle)]
pub extern "C" fn Java_pigiron_bridge_Native_startLog(env: EnvUnowned, _: JClass, level: jint) {
    enter(env, |_| logging::start(level))
}

fn dialect(env: &jni::Env, json: &JByteArray) -> Result<Dialect> {
    Ok(Dialect::parse(&serde_json::from_slice(&env.convert_byte_array(json)?)?)?)
}

#[unsafe(no_mangle)]
pub extern "C" fn Java_pigiron_bridge_Native_parseDialect<'local>(
    env: EnvUnowned<'local>,
    _: JClass,
    json: JByteArray,
) -> JByteArray<'local> {
    enter(env, |env| {
        let dialect = dialect(env, &json)?;
        let delimiter = dialect.field_delimiter().first().copied().unwrap_or_default();
        let start = [dialect.splitting() as u8, delimiter, dialect.reads_header().into()];
        Ok(env.byte_array_from_slice(&[&start, dialect.stock_options().as_bytes()].concat())?)
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn Java_pigiron_bridge_Native_header<'local>(
    env: EnvUnowned<'local>,
    _: JClass,
    json: JByteArray,
    names: JByteArray,
) -> JByteArray<'local> {
    enter(env, |env| {
        let names: Vec<String> = serde_json::from_slice(&env.convert_byte_array(&names)?)?;
        let header = Writer::new(&dialect(env, &json)?).header(&names)?;
        Ok(env.byte_array_from_slice(&header)?)
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn Java_pigiron_bridge_Native_readHeader<'local>(
    env: EnvUnowned<'local>,
    _: JClass,
    json: JByteArray,
    file: JObject,
) -> JByteArray<'local> {
    enter(env, |env| {
        let (source, split) = source::open(env.new_global_ref(&file)?)?;
        let reader = Reader::new(source, split, &dialect(env, &json)?)?;
        entries(env, reader.names().iter().enumerate().map(|(at, name)| (at.to_string(), name)).collect())
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn Java_pigiron_bridge_Native_deflate<'local>(
    env: EnvUnowned<'local>,
    _: JClass,
    text: JByteArray,
) -> JByteArray<'local> {
    enter(env, |env| {
        Ok(env.byte_array_from_slice(&pigiron_compression::deflate(&env.convert_byte_array(&text)?)?)?)
    })
}

/// Names and values in turn, each ended by a zero byte, which JSON never holds and aliases cannot.
fn entries<'local>(
    env: &mut jni::Env<'local>,
    entries: Vec<(String, impl ToString)>,
) -> Result<JByteArray<'local>> {
    let entry =
        |(name, value): &(String, _)| format!("{name}\0{}\0", ToString::to_string(value).replace('\0', " "));
    Ok(env.byte_array_from_slice(entries.iter().map(entry).collect::<String>().as_bytes())?)
}

#[unsafe(no_mangle)]
pub extern "C" fn Java_pigiron_bridge_Native_optimise<'local>(
    env: EnvUnowned<'local>,
    _: JClass,
    plan: JByteArray,
    context: JByteArray,
    settings: JByteArray,
    host: JObject,
) -> JByteArray<'local> {
    enter(env, |env| {
        let (plan, context) = (env.convert_byte_array(&plan)?, env.convert_byte_array(&context)?);
        let host = host::JavaHost(env.new_global_ref(&host)?);
        let sampler = FileSampler::new(Rc::new(host), &env.convert_byte_array(&settings)?)?;
        let (stages, notes) = pigiron_plan::optimise(from_json(&plan)?, &from_json(&context)?, &sampler);
        entries(env, planning::entries(&stages, &notes)?)
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn Java_pigiron_bridge_Native_open(
    env: EnvUnowned,
    _: JClass,
    plan: JByteArray,
    settings: JByteArray,
    host: JObject,
) -> jlong {
    enter(env, |env| {
        let (plan, settings) = (env.convert_byte_array(&plan)?, env.convert_byte_array(&settings)?);
        let host = host::JavaHost(env.new_global_ref(&host)?);
        Ok(stages::add(Stage::new(&plan, &settings, Rc::new(host))?))
    })
}

fn offer(stage: jlong, input: Input) -> Result<()> {
    stages::with(stage, |stage| Ok(stage.offer(input)?))
}

#[unsafe(no_mangle)]
pub extern "C" fn Java_pigiron_bridge_Native_offerSplit(
    env: EnvUnowned,
    _: JClass,
    stage: jlong,
    file: jint,
    start: jlong,
    end: jlong,
    path: JByteArray,
) {
    enter(env, |env| {
        let path = String::from_utf8(env.convert_byte_array(&path)?)?;
        offer(stage, Input::Split(Extent { file: file as usize, start: start as u64, end: end as u64 }, path))
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn Java_pigiron_bridge_Native_offerForwarded(
    env: EnvUnowned,
    _: JClass,
    stage: jlong,
    block: JByteArray,
    order: JByteArray,
) {
    enter(env, |env| {
        offer(stage, Input::Forwarded(env.convert_byte_array(&block)?, env.convert_byte_array(&order)?))
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn Java_pigiron_bridge_Native_offerBlock(
    env: EnvUnowned,
    _: JClass,
    stage: jlong,
    block: JByteArray,
) {
    enter(env, |env| offer(stage, Input::Block(env.convert_byte_array(&block)?)))
}

#[unsafe(no_mangle)]
pub extern "C" fn Java_pigiron_bridge_Native_offerEnd(env: EnvUnowned, _: JClass, stage: jlong) {
    enter(env, |_| offer(stage, Input::End))
}

#[unsafe(no_mangle)]
pub extern "C" fn Java_pigiron_bridge_Native_poll<'local>(
    env: EnvUnowned<'local>,
    _: JClass,
    stage: jlong,
    output: JObject,
    spare: JByteArray<'local>,
) -> JByteArray<'local> {
    enter(env, |env| {
        let Some(piece) = stages::with(stage, |stage| Ok(stage.poll()?))? else {
            return Ok(JByteArray::default());
        };
        let order = env.byte_array_from_slice(&piece.order)?;
        let args =
            [JValue::Int(piece.rows as jint), JValue::Int(piece.reducer as jint), JValue::Object(&order)];
        env.call_method(&output, jni_str!("describe"), jni_sig!("(II[B)V"), &args)?;
        if spare.is_null() || spare.len(env)? < piece.bytes.len() {
            return Ok(env.byte_array_from_slice(&piece.bytes)?);
        }
        spare.set_region(env, 0, bytemuck::cast_slice(&piece.bytes))?;
        Ok(spare)
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn Java_pigiron_bridge_Native_find<'local>(
    env: EnvUnowned<'local>,
    _: JClass,
    stage: jlong,
    arguments: JByteArray,
) -> JByteArray<'local> {
    enter(env, |env| {
        let arguments = env.convert_byte_array(&arguments)?;
        stages::with(stage, |stage| Ok(env.byte_array_from_slice(&stage.find(arguments)?)?))
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn Java_pigiron_bridge_Native_verify(env: EnvUnowned, _: JClass, stage: jlong) {
    enter(env, |_| stages::with(stage, |stage| Ok(stage.verify()?)))
}

#[unsafe(no_mangle)]
pub extern "C" fn Java_pigiron_bridge_Native_counts<'local>(
    env: EnvUnowned<'local>,
    _: JClass,
    stage: jlong,
) -> JByteArray<'local> {
    enter(env, |env| entries(env, stages::counts(stage)?))
}

#[unsafe(no_mangle)]
pub extern "C" fn Java_pigiron_bridge_Native_close(env: EnvUnowned, _: JClass, stage: jlong) {
    enter(env, |_| {
        stages::remove(stage);
        Ok(())
    })
}
