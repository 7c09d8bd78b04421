//! What Java cannot ask of the ops: negative strides, every instruction set, and the engine's parts.

mod arrays;
mod fused;
mod memory;
mod movement;
mod reduce;
