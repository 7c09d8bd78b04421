//! `NativeLinalg`.
