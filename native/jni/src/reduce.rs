//! `NativeReduce`.
