//! One row of a table, and the macros that write it.

use nd4j_array::DType;
use nd4j_kernels::map::Kernel;

/// An element-wise op.
#[derive(Clone, Copy, Debug)]
pub struct Formula {
    /// Its name, which is ND4J's where that has a transform for it.
    pub name: &'static str,
    /// Whether it reads y as well as x.
    pub is_binary: bool,
    /// Whether its result is BOOL.
    pub is_predicate: bool,
    /// Whether an integer zero in y is an error.
    pub divides: bool,
    pub(crate) floats: [Kernel; 2],
    pub(crate) integers: Option<[Kernel; 8]>,
}

impl Formula {
    /// Whether it has kernels for the integer types.
    pub fn takes_integers(&self) -> bool {
        self.integers.is_some()
    }

    /// The kernel that computes in `dtype`, if there is one.
    #[inline]
    pub fn kernel(&self, dtype: DType) -> Option<Kernel> {
        match dtype {
            DType::F32 => Some(self.floats[0]),
            DType::F64 => Some(self.floats[1]),
            DType::Bool | DType::F16 | DType::Bf16 => None,
            _ => self.integers.as_ref().map(|kernels| kernels[dtype as usize - DType::I8 as usize]),
        }
    }

    pub(crate) const fn dividing(self) -> Self {
        Self { divides: true, ..self }
    }
}

/// `row!(kind name, |x, y; constants| floats, integers)`. The kind is `cheap` or `costly` for a
/// function, and `test` for a predicate. `y`, the constants and the integer form may be left out.
macro_rules! row {
    ($kind:ident $name:literal, |$x:ident $(, $y:ident)? $(; $($constant:ident),+)?| $floats:expr
        $(, $integers:expr)?) => {{
        struct Op;
        row!(@impl $kind, [$x, row!(@or $($y)?, _), $($($constant,)+)? ..], $floats);
        $crate::Formula {
            name: $name,
            is_binary: !stringify!($($y)?).is_empty(),
            is_predicate: row!(@is_test $kind),
            divides: false,
            floats: row!(@kernels $kind),
            integers: row!(@integers $x, row!(@or $($y)?, _), $($integers)?),
        }
    }};
    (@or $given:pat, $default:pat) => { $given };
    (@or , $default:pat) => { $default };
    (@is_test test) => { true };
    (@is_test $other:ident) => { false };
    (@impl test, $arguments:pat, $body:expr) => {
        impl nd4j_kernels::map::Predicate for Op {
            row!(@apply Flags, $arguments, $body);
        }
    };
    (@impl $kind:ident, $arguments:pat, $body:expr) => {
        impl nd4j_kernels::map::Function for Op {
            const UNROLLED: bool = matches!(stringify!($kind).as_bytes(), b"cheap");
            row!(@apply Lanes, $arguments, $body);
        }
    };
    (@apply $result:ident, $arguments:pat, $body:expr) => {
        #[inline(always)]
        fn apply<S: nd4j_kernels::simd::Cpu, F: nd4j_kernels::Float>(
            arguments: [nd4j_kernels::math::Lanes<S, F>; 4],
        ) -> nd4j_kernels::math::$result<S, F> {
            let $arguments = arguments;
            $body
        }
    };
    (@kernels test) => {
        [nd4j_kernels::map::predicate::<f32, Op>, nd4j_kernels::map::predicate::<f64, Op>]
    };
    (@kernels $other:ident) => {
        [nd4j_kernels::map::function::<f32, Op>, nd4j_kernels::map::function::<f64, Op>]
    };
    (@integers $x:ident, $y:pat,) => { None };
    (@integers $x:ident, $y:pat, $body:expr) => {
        row!(@each $x, $y, $body; i8 i16 i32 i64 u8 u16 u32 u64)
    };
    (@each $x:ident, $y:pat, $body:expr; $($ty:ty)*) => {
        Some([$(|_, block| nd4j_kernels::map::integers::<$ty, _>(block, |$x, $y| $body)),*])
    };
}
