//! `NativeRandom`.
