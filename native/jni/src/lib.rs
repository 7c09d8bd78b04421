//! The JNI entries behind `org.nd4jrust.jni`: the only crate that knows the JVM.
//!
//! Entries take primitives and run under [`guard::guard`], so an error or a panic becomes a Java
//! exception. They trust the Java side for one thing: that an address and a capacity describe
//! memory that stays mapped during the call. Shapes, strides, offsets and lengths are all checked.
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
mod runtime;
mod transfer;
mod vectors;
