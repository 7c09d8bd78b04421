//! Calls the functions that cudarc declares, and takes their results as numbers.
//!
//! cudarc's own wrappers return Rust enums, in which a code that a newer library has added would be
//! undefined behaviour. They serve here only to give the types of the parameters.

/// What a function of the driver or of cuBLAS returns.
pub type Code = u32;

/// Of both libraries.
pub const SUCCESS: Code = 0;

/// A function of unknown type.
pub type Symbol = unsafe extern "C" fn();

/// The type of one of cudarc's wrappers.
pub trait Wrapper {
    /// That of the library's function behind it.
    type Function: Copy;
}

/// Implements [`Wrapper`] for up to so many parameters.
macro_rules! wrappers {
    (@one $($parameter:ident)*) => {
        impl<Status, $($parameter),*> Wrapper for unsafe fn($($parameter),*) -> Status {
            type Function = unsafe extern "C" fn($($parameter),*) -> Code;
        }
    };
    ($($first:ident $($rest:ident)*)?) => {
        wrappers!(@one $($first $($rest)*)?);
        $(wrappers!($($rest)*);)?
    };
}
wrappers!(A B C D E F G H I J K L M N O P Q R S T U V W);

/// # Safety
/// The symbol must be the function that the wrapper calls, and that must return a status.
pub unsafe fn typed_like<W: Wrapper>(_: W, symbol: Symbol) -> W::Function {
    // SAFETY: both are pointers to functions, and the caller vouches for the signature.
    unsafe { std::mem::transmute_copy(&symbol) }
}

/// A function of `driver` or `cublas`, which must be present. It is looked up once.
macro_rules! symbol {
    ($library:ident::$function:ident) => {{
        static FOUND: std::sync::OnceLock<$crate::symbols::Symbol> = std::sync::OnceLock::new();
        *FOUND.get_or_init(|| {
            let found = cudarc::$library::sys::culib().get(stringify!($function).as_bytes());
            *found.expect(concat!("the library has no ", stringify!($function)))
        })
    }};
}
pub(crate) use symbol;

/// Makes a call such as `driver::cuInit(0)`. The caller vouches for the arguments.
macro_rules! code_of {
    (@inferred $argument:expr) => { _ };
    ($library:ident::$function:ident($($argument:expr),* $(,)?)) => {{
        let wrapper: unsafe fn($($crate::symbols::code_of!(@inferred $argument)),*) -> _ =
            cudarc::$library::sys::$function;
        let symbol = $crate::symbols::symbol!($library::$function);
        $crate::symbols::typed_like(wrapper, symbol)($($argument),*)
    }};
}
pub(crate) use code_of;
