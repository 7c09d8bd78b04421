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
    /// A call with no arguments but its inputs.
    pub fn new(isa: Isa, inputs: &'a [View<'a>]) -> Self {
        Self {
            isa,
            inputs,
            integers: &[],
            reals: &[],
            flags: &[],
            dtypes: &[],
            default_float: DType::F32,
            random: [0; 2],
        }
    }

    /// An input that the op cannot do without.
    pub fn input(&self, index: usize) -> Result<&'a View<'a>> {
        self.inputs.get(index).ok_or_else(|| {
            let (needed, given) = (index + 1, self.inputs.len());
            Error::argument(format_args!("{needed} inputs are needed, but there are {given}"))
        })
    }

    /// An integer argument that the op cannot do without.
    pub fn integer(&self, index: usize) -> Result<i64> {
        required(self.integers, index, "integer")
    }

    /// A real argument that the op cannot do without.
    pub fn real(&self, index: usize) -> Result<f64> {
        required(self.reals, index, "real")
    }

    /// A boolean argument, if there is one.
    pub fn flag(&self, index: usize) -> Option<bool> {
        self.flags.get(index).copied()
    }
}

fn required<T: Copy>(arguments: &[T], index: usize, kind: &str) -> Result<T> {
    arguments.get(index).copied().ok_or_else(|| {
        let (needed, given) = (index + 1, arguments.len());
        Error::argument(format_args!("{needed} {kind} arguments are needed, but there are {given}"))
    })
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

impl Output {
    /// In row-major order.
    pub fn new(shape: &[usize], dtype: DType) -> Self {
        Self { shape: Dims::from_slice(shape), dtype, column_major: false }
    }

    /// With the shape and type of `view`, in the order that is closer to its strides.
    pub fn like(view: &View) -> Self {
        let mut moving = view.axes().iter().filter(|axis| axis.len > 1 && axis.stride != 0);
        let ends = moving.next().zip(moving.next_back());
        let column_major = ends.is_some_and(|(a, b)| a.stride.abs() < b.stride.abs());
        Self { shape: view.shape(), dtype: view.dtype(), column_major }
    }

    /// With the type and order of `view`, and another shape.
    pub fn reshaped(view: &View, shape: &[usize]) -> Self {
        Self { shape: shape.into(), ..Self::like(view) }
    }

    /// Checks the shape and type of an output that the caller gave.
    pub fn check(&self, given: &View) -> Result<()> {
        if given.dtype() != self.dtype {
            let (found, expected) = (given.dtype(), self.dtype);
            return Err(Error::argument(format_args!("the output is {found}, not {expected}")));
        }
        self.check_shape(given)
    }

    /// Checks only the shape. Any empty array may stand for an empty result.
    pub fn check_shape(&self, given: &View) -> Result<()> {
        let lengths = given.axes().iter().map(|axis| &axis.len);
        if lengths.eq(&self.shape) || (given.is_empty() && self.shape.contains(&0)) {
            return Ok(());
        }
        let (found, expected) = (given.shape(), &self.shape);
        Err(Error::argument(format_args!("the output has shape {found:?}, not {expected:?}")))
    }
}

/// The shape function of an op whose one output is like its first input.
pub fn like_first_input(call: &Call) -> Result<Vec<Output>> {
    Ok(vec![Output::like(call.input(0)?)])
}

/// That of an op that only changes the arrays that it is given as outputs.
pub fn no_new_outputs(_: &Call) -> Result<Vec<Output>> {
    Ok(Vec::new())
}

/// The outputs of an op that has exactly `N`.
pub fn outputs<'v, 'a, const N: usize>(given: &'v [View<'a>]) -> Result<&'v [View<'a>; N]> {
    given.try_into().map_err(|_| miscounted(N, given))
}

/// The error for outputs that are too many or too few.
#[cold]
pub(crate) fn miscounted(needed: usize, given: &[View]) -> Error {
    Error::argument(format_args!("{needed} outputs are needed, but there are {}", given.len()))
}
