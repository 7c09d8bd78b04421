//! What a named op is given, and what it declares.

use nd4j_array::{DType, Dims, Error, Result, View};
use nd4j_kernels::Isa;

/// One row of an op table.
#[derive(Clone, Copy)]
pub struct CustomOp {
    /// The name under which ND4J calls it.
    pub name: &'static str,
    /// Checks the call, and describes its outputs.
    pub shapes: fn(&Call) -> Result<Vec<Output>>,
    /// Computes into outputs that may be any views, and may overlap the inputs. It checks their
    /// number, shapes and types before it writes.
    pub run: fn(&Call, &[View]) -> Result<()>,
}

/// The arguments of a named op.
#[derive(Clone, Copy)]
pub struct Call<'a> {
    /// The instruction set to run on.
    pub isa: Isa,
    /// The input arrays.
    pub inputs: &'a [View<'a>],
    /// ND4J's `iArgs`.
    pub integers: &'a [i64],
    /// ND4J's `tArgs`.
    pub reals: &'a [f64],
    /// ND4J's `bArgs`.
    pub flags: &'a [bool],
    /// ND4J's `dArgs`.
    pub dtypes: &'a [DType],
    /// The type that ND4J gives a floating result when no input settles it.
    pub default_float: DType,
    /// For a random op, the key of its stream and the first position that is this call's to use.
    pub random: [u64; 2],
}

impl<'a> Call<'a> {
    /// An input that the op cannot do without.
    pub fn input(&self, index: usize) -> Result<&'a View<'a>> {
        self.inputs.get(index).ok_or_else(|| {
            let (needed, given) = (index + 1, self.inputs.len());
            Error::argument(format_args!("{needed} inputs are needed, but there are {given}"))
        })
    }
}

/// An array that the caller is to allocate.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Output {
    /// The length of each axis.
    pub shape: Dims,
    /// The element type.
    pub dtype: DType,
    /// Whether its order is 'f'.
    pub column_major: bool,
}
