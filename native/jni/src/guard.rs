//! Turns errors and panics into Java exceptions.

use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind};

use jni::strings::{JNIStr, JNIString};
use jni::{EnvUnowned, jni_str};
use nd4j_array::{Error, ErrorKind, Result};

/// Runs the body of an entry. On failure it throws, naming the operation, and the JVM ignores
/// what is returned.
///
/// `EnvUnowned::with_env` would do the same, but adds 60 ns to a call that otherwise takes 10.
#[inline(always)]
pub fn guard<R: Default>(
    env: &mut EnvUnowned,
    operation: &str,
    body: impl FnOnce() -> Result<R>,
) -> R {
    match catch_unwind(AssertUnwindSafe(body)) {
        Ok(Ok(result)) => return result,
        Ok(Err(error)) => throw_error(env, operation, error),
        Err(panic) => throw_panic(env, operation, panic),
    }
    R::default()
}

#[cold]
fn throw_error(env: &mut EnvUnowned, operation: &str, error: Error) {
    let class = match error.kind() {
        ErrorKind::Argument => jni_str!("java/lang/IllegalArgumentException"),
        ErrorKind::Arithmetic => jni_str!("java/lang/ArithmeticException"),
        ErrorKind::Memory => jni_str!("java/lang/OutOfMemoryError"),
        ErrorKind::Device => jni_str!("java/lang/IllegalStateException"),
    };
    throw(env, class, &error.about(operation).to_string());
}

#[cold]
fn throw_panic(env: &mut EnvUnowned, operation: &str, panic: Box<dyn Any + Send>) {
    let text = panic.downcast_ref::<String>().map(String::as_str);
    let cause = text.or(panic.downcast_ref::<&str>().copied()).unwrap_or("no message");
    let message = format!("{operation}: internal error in nd4j-rust: {cause}");
    throw(env, jni_str!("java/lang/IllegalStateException"), &message);
}

fn throw(env: &mut EnvUnowned, class: &JNIStr, message: &str) {
    // Every outcome leaves an exception pending: this one, or the one that prevented it.
    _ = env.with_env(|env| env.throw_new(class, JNIString::new(message))).into_outcome();
}

/// Declares a static native method of a class in `org.nd4jrust.jni`.
macro_rules! entry {
    ($(#[$meta:meta])* fn $class:ident.$method:ident($env:ident $(, $arg:ident: $ty:ty)* $(,)?)
        $(-> $result:ty)? $body:block) => {
        const _: () = {
            $(#[$meta])*
            #[unsafe(export_name = concat!(
                "Java_org_nd4jrust_jni_", stringify!($class), "_", stringify!($method)
            ))]
            extern "system" fn entry(
                mut $env: jni::EnvUnowned,
                _class: jni::sys::jclass,
                $($arg: $ty),*
            ) $(-> $result)? $body
        };
    };
}
pub(crate) use entry;
