//! Errors that the JNI layer turns into Java exceptions.

use std::fmt;

/// The result of anything that checks its arguments.
pub type Result<T> = std::result::Result<T, Error>;

/// What went wrong, which picks the Java exception.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ErrorKind {
    /// The caller passed something invalid.
    Argument,
    /// An integer was divided by zero.
    Arithmetic,
    /// Scratch or device memory could not be had.
    Memory,
    /// A device or its driver failed, or cannot be used.
    Device,
}

/// A refusal, raised before any output is written. Boxed, so that `Ok` stays cheap.
#[derive(Debug)]
pub struct Error(Box<(ErrorKind, String)>);

impl Error {
    /// An error of any kind.
    #[cold]
    pub fn new(kind: ErrorKind, message: impl fmt::Display) -> Self {
        Self(Box::new((kind, message.to_string())))
    }

    /// An invalid argument.
    #[cold]
    pub fn argument(message: impl fmt::Display) -> Self {
        Self::new(ErrorKind::Argument, message)
    }

    /// A division of integers by zero.
    #[cold]
    pub fn division_by_zero() -> Self {
        Self::new(ErrorKind::Arithmetic, "integer division by zero")
    }

    /// A failure to allocate `bytes` of scratch memory.
    #[cold]
    pub fn memory(bytes: usize) -> Self {
        Self::new(ErrorKind::Memory, format_args!("cannot allocate {bytes} bytes of scratch"))
    }

    /// Names the operation or argument at fault, in front of the message.
    #[cold]
    #[must_use]
    pub fn about(mut self, name: &str) -> Self {
        self.0.1 = format!("{name}: {}", self.0.1);
        self
    }

    /// What went wrong.
    pub fn kind(&self) -> ErrorKind {
        self.0.0
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.1)
    }
}

impl std::error::Error for Error {}
