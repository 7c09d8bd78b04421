//! `NativeCustom`.
