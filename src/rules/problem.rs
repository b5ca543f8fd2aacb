//! A reason for a refusal.

use std::fmt;

/// One reason for which a server would refuse an object.
///
/// `Display` gives the path and then the message. It never quotes a Secret's data.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Problem {
    pub(super) path: String,
    pub(super) kind: ProblemKind,
    pub(super) message: String,
}

/// The sorts of [`Problem`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ProblemKind {
    /// A value is missing.
    Required,
    /// A value is not one of those that its field takes.
    NotAllowed,
    /// A name, a path or another text has the wrong form.
    Malformed,
    /// A number, or the length of a text or a list, is beyond a limit.
    OutOfRange,
    /// An earlier item has the same name or key.
    Duplicate,
    /// It names something that the object lacks, as a mount does that has no volume.
    NotFound,
    /// It does not go with another field.
    Conflict,
}

impl Problem {
    /// The path of the field, such as `spec.containers[0].image`.
    pub fn path(&self) -> &str {
        &self.path
    }

    /// What sort of problem it is.
    pub fn kind(&self) -> ProblemKind {
        self.kind
    }

    /// What is wrong, without the path. The wording may change.
    pub fn message(&self) -> &str {
        &self.message
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.path, self.message)
    }
}

impl std::error::Error for Problem {}
