//! Crossing between Java and Rust, in both directions, with whatever goes wrong.

use std::any::Any;
use std::cell::Cell;
use std::io;

use jni::errors::ErrorPolicy;
use jni::objects::JThrowable;
use jni::refs::Global;
use jni::strings::JNIString;
use jni::{Env, EnvUnowned, JavaVM, jni_str};

/// Only the message of an error reaches Java.
pub struct Failure(String);

impl<E: std::error::Error> From<E> for Failure {
    fn from(error: E) -> Self {
        Self(error.to_string())
    }
}

pub type Result<T> = std::result::Result<T, Failure>;

thread_local! {
    /// What Java threw when we called it, on its way back to Java as itself.
    static THROWN: Cell<Option<Global<JThrowable<'static>>>> = const { Cell::new(None) };
}

/// Runs the body of an entry point. An error or a panic becomes an `IOException`.
pub fn enter<'local, T: Default>(
    mut env: EnvUnowned<'local>,
    body: impl FnOnce(&mut Env<'local>) -> Result<T>,
) -> T {
    let result = env.with_env(body).resolve::<Throw>();
    THROWN.take();
    result
}

/// Calls Java from inside an entry point.
pub fn call_java<T>(call: impl FnOnce(&mut Env) -> jni::errors::Result<T>) -> io::Result<T> {
    let keeping_what_is_thrown = |env: &mut Env| {
        let result = call(env);
        if let Some(thrown) = env.exception_occurred() {
            env.exception_clear();
            THROWN.set(Some(THROWN.take().map_or_else(|| env.new_global_ref(thrown), Ok)?));
        }
        result
    };
    let result = JavaVM::singleton().and_then(|vm| vm.with_local_frame(8, keeping_what_is_thrown));
    result.map_err(|error| io::Error::other(error.to_string()))
}

struct Throw;

impl<T: Default> ErrorPolicy<T, Failure> for Throw {
    type Captures<'env: 'method, 'method> = ();

    fn on_error<'env: 'method, 'method>(
        env: &mut Env<'env>,
        _: &mut (),
        failure: Failure,
    ) -> jni::errors::Result<T> {
        // Throwing reports success as an error, and so does finding an exception already pending.
        _ = match THROWN.take() {
            Some(thrown) => env.throw(&thrown),
            None => env.throw_new(jni_str!("java/io/IOException"), JNIString::new(failure.0)),
        };
        Ok(T::default())
    }

    fn on_panic<'env: 'method, 'method>(
        env: &mut Env<'env>,
        captures: &mut (),
        payload: Box<dyn Any + Send>,
    ) -> jni::errors::Result<T> {
        let text = payload.downcast_ref::<String>().map(String::as_str).or(payload.downcast_ref().copied());
        let panic = pigiron_engine::Error::Internal(format!(
            "native code panicked: {}",
            text.unwrap_or("no message")
        ));
        Self::on_error(env, captures, panic.into())
    }
}
