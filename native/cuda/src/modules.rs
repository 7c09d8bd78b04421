//! The embedded kernels. The driver compiles a module for its GPU when that is first used.

use std::collections::HashMap;
use std::ffi::CString;
use std::ptr::null_mut;

use cudarc::driver::sys::{CUfunction, CUmodule};
use nd4j_array::Result;

use crate::driver::call;

macro_rules! modules {
    ($($name:ident $file:literal)*) => {
        /// The files in `kernels/`.
        #[derive(Clone, Copy, PartialEq, Eq, Hash)]
        pub enum Module { $($name),* }

        impl Module {
            /// Ends with a zero byte.
            fn ptx(self) -> &'static str {
                match self {
                    $(Self::$name => concat!(include_str!(concat!("../ptx/", $file, ".ptx")), "\0")),*
                }
            }
        }
    };
}

modules! {
    MapDouble "map_double"
    MapSingle "map_single"
    Movement "movement"
    Product "product"
    Random "random"
    Reduce "reduce"
    ReduceLean "reduce_lean"
    Softmax "softmax"
    Update "update"
    Windows "windows"
}

pub type Kernel = (Module, &'static str);

#[derive(Clone, Copy)]
pub struct Function {
    pub handle: CUfunction,
    pub parameter_bytes: usize,
}

#[derive(Default)]
pub struct Modules {
    loaded: HashMap<Module, CUmodule>,
    functions: HashMap<Kernel, Function>,
}

// SAFETY: the handles belong to a context, not to a thread, and are never unloaded.
unsafe impl Send for Modules {}

impl Modules {
    /// The context must be bound.
    pub fn function(&mut self, kernel @ (module, name): Kernel) -> Result<Function> {
        if let Some(&function) = self.functions.get(&kernel) {
            return Ok(function);
        }
        let (loaded, mut handle) = (self.loaded.entry(module).or_insert(null_mut()), null_mut());
        let symbol = CString::new(name).expect("names have no zero byte");
        // SAFETY: both strings end with a zero byte, and each call stores a handle if it succeeds.
        unsafe {
            if loaded.is_null() {
                let mut compiled = null_mut();
                call!(cuModuleLoadData(&mut compiled, module.ptx().as_ptr().cast()))?;
                *loaded = compiled;
            }
            call!(cuModuleGetFunction(&mut handle, *loaded, symbol.as_ptr()))?;
        }
        let parameter_bytes = parameter_bytes(module.ptx(), name).expect("a kernel takes a struct");
        Ok(*self.functions.entry(kernel).or_insert(Function { handle, parameter_bytes }))
    }
}

/// PTX declares a struct as an array of bytes.
fn parameter_bytes(ptx: &str, name: &str) -> Option<usize> {
    let (_, declared) = ptx.split_once(&format!(" {name}_param_0["))?;
    declared.split_once(']')?.0.parse().ok()
}
