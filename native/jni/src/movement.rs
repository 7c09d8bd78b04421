//! `NativeMovement`.
