//! Element types, as values and as Rust types.

use std::fmt;

use half::{bf16, f16};
use num_complex::Complex;

use crate::{Error, Result};

/// A type that can be read from arbitrary memory.
///
/// # Safety
/// Every bit pattern must be a valid value, and the type must have no padding.
pub unsafe trait Plain: Copy + Default + Send + Sync + 'static {}

/// The Rust type of one [`DType`].
///
/// # Safety
/// The type must be as wide as [`Self::DTYPE`], by which views measure their memory.
pub unsafe trait Scalar: Plain {
    /// The matching value.
    const DTYPE: DType;
    /// The unsigned integer of the same width.
    type Bits: Plain + Into<u64>;
}

/// A boolean byte. Foreign memory may hold any value in it, which a `bool` may not.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(transparent)]
pub struct Bool(pub u8);

// SAFETY: `Complex` is `repr(C)` with two fields of one plain type.
unsafe impl<T: Plain> Plain for Complex<T> {}

macro_rules! dtypes {
    ($($variant:ident = $code:literal, $name:literal, $ty:ty, $bits:ty;)*) => {
        /// ND4J's numeric and boolean types.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum DType {
            $(#[doc = $name] $variant = $code,)*
        }

        impl DType {
            /// Every type.
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            /// The type that ND4J's `DataType.toInt()` numbers `code`.
            #[inline]
            pub fn from_code(code: i32) -> Result<Self> {
                match code {
                    $($code => Ok(Self::$variant),)*
                    _ => Err(unknown(code)),
                }
            }

            /// Bytes per element.
            #[inline]
            pub const fn size(self) -> usize {
                match self {
                    $(Self::$variant => size_of::<$ty>(),)*
                }
            }
        }

        impl fmt::Display for DType {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str(match self {
                    $(Self::$variant => $name,)*
                })
            }
        }

        $(
            // SAFETY: a primitive number, or a transparent wrapper of one.
            unsafe impl Plain for $ty {}

            // SAFETY: `DType::size` is the size of this very type.
            unsafe impl Scalar for $ty {
                const DTYPE: DType = DType::$variant;
                type Bits = $bits;
            }
        )*
    };
}

dtypes! {
    Bool = 1, "BOOL", Bool, u8;
    F16 = 3, "HALF", f16, u16;
    F32 = 5, "FLOAT", f32, u32;
    F64 = 6, "DOUBLE", f64, u64;
    I8 = 7, "INT8", i8, u8;
    I16 = 8, "INT16", i16, u16;
    I32 = 9, "INT32", i32, u32;
    I64 = 10, "INT64", i64, u64;
    U8 = 11, "UINT8", u8, u8;
    U16 = 12, "UINT16", u16, u16;
    U32 = 13, "UINT32", u32, u32;
    U64 = 14, "UINT64", u64, u64;
    Bf16 = 17, "BFLOAT16", bf16, u16;
}

impl DType {
    /// Whether it is HALF, BFLOAT16, FLOAT or DOUBLE.
    #[inline]
    pub const fn is_floating(self) -> bool {
        matches!(self, Self::F16 | Self::Bf16 | Self::F32 | Self::F64)
    }

    /// Whether it is an integer type without a sign.
    #[inline]
    pub const fn is_unsigned(self) -> bool {
        matches!(self, Self::U8 | Self::U16 | Self::U32 | Self::U64)
    }
}

#[cold]
fn unknown(code: i32) -> Error {
    const UTF8: i32 = 50;
    match code {
        UTF8 => Error::argument("an array of UTF8 strings is not numeric"),
        _ => Error::argument(format_args!("{code} is not the code of a numeric or boolean type")),
    }
}

/// Evaluates an expression with a type name bound to the Rust type of a [`DType`].
///
/// ```
/// use nd4j_array::{DType, with_type};
/// assert_eq!(with_type!(DType::I16, T => size_of::<T>()), 2);
/// ```
#[macro_export]
macro_rules! with_type {
    ($dtype:expr, $T:ident => $body:expr) => {
        $crate::with_type!(@arms $dtype, $T, $body;
            Bool $crate::Bool, F16 $crate::f16, Bf16 $crate::bf16, F32 f32, F64 f64,
            I8 i8, I16 i16, I32 i32, I64 i64, U8 u8, U16 u16, U32 u32, U64 u64)
    };
    (@arms $dtype:expr, $T:ident, $body:expr; $($variant:ident $ty:ty),*) => {
        match $dtype {
            $($crate::DType::$variant => {
                type $T = $ty;
                $body
            })*
        }
    };
}
