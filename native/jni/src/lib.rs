//! The JNI entries behind `org.nd4jrust.jni`: the only crate that knows the JVM.
//!
//! Entries take primitives and run under [`guard::guard`], so an error or a panic becomes a Java
//! exception. Shapes, strides, offsets and lengths are checked against a buffer's capacity here.
//!
//! Entries trust the Java side for what only it can know:
//! - that an address and a capacity describe memory that stays mapped during the call. The short
//!   cuts for adjacent elements pass their length as the capacity;
//! - that the address of a layout, a frame or extra scalars is that of aligned words of that kind;
//! - that a handle is live, and that a range of a Java array lies in an array of that type.
//!
//! Arrays may be on a GPU, so an entry reaches elements only as `nd4j_ops::offload` allows. Java does
//! not then call the short cuts `NativeLevel1.contiguous` and `NativeReduce.number`.

mod arrays;
mod cuda;
mod custom;
mod devices;
mod elementwise;
mod guard;
mod heap;
mod level1;
mod linalg;
mod memory;
mod movement;
mod operand;
mod pinned;
mod random;
mod reduce;
mod routines;
mod runtime;
mod transfer;
mod vectors;
