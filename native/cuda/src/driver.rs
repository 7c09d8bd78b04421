//! Finds the driver, and turns its results into errors.

use std::ffi::{CStr, c_char, c_int};
use std::mem::transmute;
use std::ptr::{null, null_mut};

use cudarc::driver::sys::{self, CUdevice_attribute, CUresult};
use nd4j_array::{Error, ErrorKind, Result};

use crate::symbols::{Code, SUCCESS, Symbol, symbol};

/// What our PTX needs, as `cuDriverGetVersion` and the device's attributes give it.
const LEAST_VERSION: c_int = 12_000;
const LEAST_CAPABILITY: [c_int; 2] = [7, 5];

const LIBRARY: &str = if cfg!(windows) { "nvcuda.dll" } else { "libcuda.so.1" };

/// Makes a call of the driver, and names it if it fails. The caller vouches for the arguments.
macro_rules! call {
    ($function:ident($($argument:expr),* $(,)?)) => {
        $crate::driver::check(
            stringify!($function),
            $crate::symbols::code_of!(driver::$function($($argument),*)),
        )
    };
}
pub(crate) use call;

pub fn check(function: &str, code: Code) -> Result<()> {
    /// cudarc's form takes only the codes that it knows.
    type GetErrorString = unsafe extern "C" fn(Code, *mut *const c_char) -> Code;
    if code == SUCCESS {
        return Ok(());
    }
    let mut text = null();
    // SAFETY: that is the function's signature, and it stores a static string or nothing.
    let text = unsafe {
        transmute::<Symbol, GetErrorString>(symbol!(driver::cuGetErrorString))(code, &mut text);
        if text.is_null() { c"no description" } else { CStr::from_ptr(text) }
    };
    let is_exhausted = code == CUresult::CUDA_ERROR_OUT_OF_MEMORY as Code;
    Err(Error::new(
        if is_exhausted { ErrorKind::Memory } else { ErrorKind::Device },
        format_args!(
            "the NVIDIA driver's {function} failed with error {code}: {}",
            text.to_string_lossy()
        ),
    ))
}

pub fn unusable(reason: impl std::fmt::Display) -> Error {
    Error::new(ErrorKind::Device, reason)
}

/// Loads and starts the driver, and counts its devices. It may be called again.
pub fn device_count() -> Result<usize> {
    // SAFETY: this loads the system's driver, whose initialisers are trusted.
    if !unsafe { sys::is_culib_present() } {
        return Err(unusable(format_args!(
            "there is no NVIDIA driver on this machine: {LIBRARY} cannot be loaded"
        )));
    }
    let (mut version, mut count) = (0, 0);
    // SAFETY: the call only stores a number, and needs no `cuInit`.
    unsafe { call!(cuDriverGetVersion(&mut version)) }?;
    if version < LEAST_VERSION {
        let (major, minor) = (version / 1000, version % 1000 / 10);
        return Err(unusable(format_args!(
            "the NVIDIA driver ({LIBRARY}) is too old: it has CUDA {major}.{minor}, and CUDA 12.0 \
             is needed, which came with driver 525"
        )));
    }
    // SAFETY: the flags must be zero, and the second call only stores a number.
    unsafe { call!(cuInit(0)).and_then(|()| call!(cuDeviceGetCount(&mut count))) }?;
    Ok(count as usize)
}

/// One of the driver's devices.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Card(pub sys::CUdevice);

impl Card {
    pub fn numbered(ordinal: i32) -> Result<Self> {
        let (count, mut device) = (device_count()?, 0);
        if !usize::try_from(ordinal).is_ok_and(|ordinal| ordinal < count) {
            let message = format!("there is no device {ordinal}: the NVIDIA driver has {count}");
            return Err(Error::argument(message));
        }
        // SAFETY: the call only stores a number.
        unsafe { call!(cuDeviceGet(&mut device, ordinal)) }?;
        Ok(Self(device))
    }

    pub fn name(self) -> Result<String> {
        let mut bytes = [0u8; 256];
        // SAFETY: the driver is given all but the last byte, which so ends the string.
        unsafe { call!(cuDeviceGetName(bytes.as_mut_ptr().cast::<c_char>(), 255, self.0)) }?;
        Ok(CStr::from_bytes_until_nul(&bytes).unwrap_or_default().to_string_lossy().into_owned())
    }

    /// The major and minor compute capability.
    pub fn capability(self) -> Result<[c_int; 2]> {
        let attribute = |which| {
            let mut value = 0;
            // SAFETY: the call only stores a number.
            unsafe { call!(cuDeviceGetAttribute(&mut value, which, self.0)) }.map(|()| value)
        };
        Ok([
            attribute(CUdevice_attribute::CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR)?,
            attribute(CUdevice_attribute::CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR)?,
        ])
    }

    /// Refuses a device that cannot run our kernels.
    pub fn check_capability(self) -> Result<()> {
        match self.capability()? {
            found @ [major, minor] if found < LEAST_CAPABILITY => Err(unusable(format_args!(
                "{} has compute capability {major}.{minor}, and 7.5 is needed",
                self.name()?
            ))),
            _ => Ok(()),
        }
    }

    /// The context that all CUDA libraries of the process share. It is never released, because the
    /// JVM may use it until it exits.
    pub fn context(self) -> Result<Context> {
        let mut context = null_mut();
        // SAFETY: the call only stores a handle.
        unsafe { call!(cuDevicePrimaryCtxRetain(&mut context, self.0)) }?;
        Ok(Context(context))
    }
}

#[derive(Clone, Copy)]
pub struct Context(pub sys::CUcontext);

// SAFETY: any number of threads may make one context theirs.
unsafe impl Send for Context {}
// SAFETY: as above.
unsafe impl Sync for Context {}

impl Context {
    /// Directs this thread's calls to it. Another library may have changed that since the last time.
    pub fn bind(self) -> Result<()> {
        // SAFETY: the context lasts as long as the process.
        unsafe { call!(cuCtxSetCurrent(self.0)) }
    }
}
