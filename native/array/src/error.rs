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
    /// Scratch memory could not be had.
    Memory,
}

/// A refusal, raised before any output is written. Boxed, so that `Ok` stays cheap.
#[derive(Debug)]
pub struct Error(Box<(ErrorKind, String)>);

impl Error {
    /// An invalid argument.
    #[cold]
    pub fn argument(message: impl fmt::Display) -> Self {
        Self(Box::new((ErrorKind::Argument, message.to_string())))
    }

    /// A division of integers by zero.
    #[cold]
    pub fn division_by_zero() -> Self {
        Self(Box::new((ErrorKind::Arithmetic, "integer division by zero".into())))
    }

    /// A failure to allocate `bytes` of scratch memory.
    #[cold]
    pub fn memory(bytes: usize) -> Self {
        Self(Box::new((ErrorKind::Memory, format!("cannot allocate {bytes} bytes of scratch"))))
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
