use std::fmt;

/// A field that [strict decoding](crate::Decoder::strict) objects to.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct FieldProblem {
    cause: Cause,
    path: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Cause {
    Unknown,
    Duplicate,
}

impl FieldProblem {
    pub(crate) fn unknown(path: String) -> FieldProblem {
        FieldProblem { cause: Cause::Unknown, path }
    }

    pub(crate) fn duplicate(path: String) -> FieldProblem {
        FieldProblem { cause: Cause::Duplicate, path }
    }

    /// The field, spelled as [`Error::path`](crate::Error::path) spells one.
    pub fn path(&self) -> &str {
        &self.path
    }

    /// Whether the schema has no such field.
    pub fn is_unknown(&self) -> bool {
        self.cause == Cause::Unknown
    }

    /// Whether the field or map key is given more than once.
    pub fn is_duplicate(&self) -> bool {
        self.cause == Cause::Duplicate
    }
}

impl fmt::Display for FieldProblem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.cause {
            Cause::Unknown => write!(f, "unknown field {}", self.path),
            Cause::Duplicate => write!(f, "duplicate field {}", self.path),
        }
    }
}
