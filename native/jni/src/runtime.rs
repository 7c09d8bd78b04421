//! `NativeRuntime`: the instruction set and the threads.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use jni::errors::ThrowRuntimeExAndDefault;
use jni::objects::JString;
use jni::sys::{jboolean, jstring};
use nd4j_kernels::{Isa, threads};

use crate::guard::{entry, guard};

static ISA: OnceLock<Isa> = OnceLock::new();

/// The instruction set of this process: the one forced at start-up, else the best.
#[inline(always)]
pub fn isa() -> Isa {
    *ISA.get_or_init(Isa::best)
}

pub fn java_string(env: &mut jni::EnvUnowned, text: &str) -> jstring {
    env.with_env(|env| env.new_string(text).map(JString::into_raw))
        .resolve::<ThrowRuntimeExAndDefault>()
}

entry! {
    fn NativeRuntime.version(env) -> jstring {
        java_string(&mut env, env!("CARGO_PKG_VERSION"))
    }
}

entry! {
    fn NativeRuntime.instructionSet(env) -> jstring {
        java_string(&mut env, isa().name())
    }
}

entry! {
    fn NativeRuntime.forceInstructionSet(env, name: JString) {
        let name = env.with_env(|env| name.try_to_string(env)).resolve::<ThrowRuntimeExAndDefault>();
        guard(&mut env, "nd4jrust.isa", || Isa::named(&name).map(|isa| _ = ISA.set(isa)));
    }
}

entry! {
    fn NativeRuntime.threads(env) -> i32 {
        guard(&mut env, "threads", || Ok(threads::count() as i32))
    }
}

entry! {
    fn NativeRuntime.setThreads(env, count: i32) {
        guard(&mut env, "setThreads", || {
            threads::set_count(count.max(1) as usize);
            Ok(())
        });
    }
}

entry! {
    fn NativeRuntime.setThreshold(env, bytes: i64) {
        guard(&mut env, "setThreshold", || {
            threads::set_threshold(bytes.max(0) as usize);
            Ok(())
        });
    }
}

entry! {
    /// Lets the boundary tests prove, on the library that ships, that a panic cannot kill the JVM.
    fn NativeRuntime.provokePanic(env, on_worker: jboolean) {
        guard(&mut env, "provokePanic", || {
            let (caller, start) = (std::thread::current().id(), Instant::now());
            let raised = AtomicBool::new(false);
            threads::for_each(2, usize::MAX, &|_| {
                let here = std::thread::current();
                if (here.id() != caller) == on_worker {
                    raised.store(true, Ordering::Relaxed);
                    panic!("provoked on {}", here.name().unwrap_or("the caller"));
                }
                // Leaves the other task to the thread that is meant to fail.
                while !raised.load(Ordering::Relaxed) && start.elapsed() < Duration::from_secs(10) {
                    std::thread::yield_now();
                }
            });
            Ok(())
        });
    }
}
