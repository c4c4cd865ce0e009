//! Why a class file was refused.

use std::fmt;

/// A refusal, worded as HotSpot words it. Boxed, so that a `Result` on the parser's hot path stays small.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FormatError(Box<Details>);

#[derive(Clone, Debug, PartialEq, Eq)]
struct Details {
    kind: FormatErrorKind,
    message: String,
    offset: usize,
}

/// Which Java error a refusal becomes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FormatErrorKind {
    ClassFormat,
    UnsupportedClassVersion,
    /// The file defines another class than was asked for, or a module.
    NoClassDefFound,
}

impl FormatError {
    #[cold]
    pub(super) fn new(kind: FormatErrorKind, message: String, offset: usize) -> Self {
        Self(Box::new(Details { kind, message, offset }))
    }

    pub fn kind(&self) -> FormatErrorKind {
        self.0.kind
    }

    /// The internal name of the error to throw.
    pub fn java_class(&self) -> &'static str {
        match self.0.kind {
            FormatErrorKind::ClassFormat => "java/lang/ClassFormatError",
            FormatErrorKind::UnsupportedClassVersion => "java/lang/UnsupportedClassVersionError",
            FormatErrorKind::NoClassDefFound => "java/lang/NoClassDefFoundError",
        }
    }

    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// How many bytes had been read when the fault was found.
    pub fn offset(&self) -> usize {
        self.0.offset
    }
}

impl fmt::Display for FormatError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} (at byte {})", self.message(), self.offset())
    }
}

impl std::error::Error for FormatError {}
