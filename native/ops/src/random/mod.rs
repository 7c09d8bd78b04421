//! Random fills and masks.
//!
//! The element at row-major position `i` of the output depends only on the stream, on `i`, and on
//! the inputs, which pair up with the output in row-major order too. HALF and BFLOAT16 get FLOAT's
//! values, rounded.

mod blocks;
mod draws;
mod law;
mod named;
mod offer;
mod selection;

use nd4j_array::{DType, Error, Result, View};
use nd4j_kernels::Isa;
pub use nd4j_kernels::random::Stream;

pub use self::law::{Law, Parameter};
pub(crate) use self::named::NAMED;
pub use self::offer::Draw;

/// Fills `output`, which must be of a floating type.
pub fn sample(isa: Isa, stream: Stream, law: Law, output: &View) -> Result<()> {
    if !output.dtype().is_floating() {
        let found = output.dtype();
        return Err(Error::argument(format_args!("the output is {found}, not a floating type")));
    }
    if output.dtype() == DType::F64 || law.is_discrete() {
        law.sample::<f64>(isa, stream, output)
    } else {
        law.sample::<f32>(isa, stream, output)
    }
}
