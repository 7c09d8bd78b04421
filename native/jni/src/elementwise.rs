//! `NativeElementwise`.
