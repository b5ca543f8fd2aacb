use super::{Error, ErrorKind, Result};

const MIB: usize = 1 << 20;

/// Bounds on what an input can make a decoder do. The defaults are above what clusters hold.
///
/// | Limit | Default |
/// |---|---|
/// | [`input_size`](Limits::with_input_size) | 1 GiB |
/// | [`frame_size`](Limits::with_frame_size) | 16 MiB |
/// | [`depth`](Limits::with_depth) | 256 |
/// | [`memory`](Limits::with_memory) | 32 MiB, plus 32 bytes for each byte of input |
///
/// ```
/// use kubewire::{Decoder, ErrorKind, Limits, api::meta::v1::Status};
///
/// let mut decoder = Decoder::new().with_limits(Limits::new().with_input_size(8));
/// let error = decoder.decode::<Status>(br#"{"code": 404}"#).unwrap_err();
/// assert_eq!(error.kind(), ErrorKind::Limit);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limits {
    input_size: usize,
    frame_size: usize,
    depth: usize,
    memory: Option<usize>,
}

impl Limits {
    /// The defaults.
    pub const fn new() -> Limits {
        Limits { input_size: 1024 * MIB, frame_size: 16 * MIB, depth: 256, memory: None }
    }

    /// Sets the most bytes in a payload that is decoded whole.
    #[must_use]
    pub const fn with_input_size(self, bytes: usize) -> Limits {
        Limits { input_size: bytes, ..self }
    }

    /// Sets the most bytes in one watch event, or one item of a list that is read item by item.
    #[must_use]
    pub const fn with_frame_size(self, bytes: usize) -> Limits {
        Limits { frame_size: bytes, ..self }
    }

    /// Sets the most levels of nesting: messages in protobuf, objects and arrays elsewhere.
    /// Decoding recurses, so a much higher limit needs a larger stack.
    ///
    /// Protobuf that is read into a serde type is also refused once it has taken 6 KiB of stack for
    /// each level of this limit, and no less than 1.5 MiB. A debug build can get there first.
    #[must_use]
    pub const fn with_depth(self, levels: usize) -> Limits {
        Limits { depth: levels, ..self }
    }

    /// Sets the most heap bytes that one decoded payload may ask for, whatever its size.
    #[must_use]
    pub const fn with_memory(self, bytes: usize) -> Limits {
        Limits { memory: Some(bytes), ..self }
    }

    /// The most bytes in a payload that is decoded whole.
    pub const fn input_size(&self) -> usize {
        self.input_size
    }

    /// The most bytes in one watch event or list item.
    pub const fn frame_size(&self) -> usize {
        self.frame_size
    }

    /// The most levels of nesting.
    pub const fn depth(&self) -> usize {
        self.depth
    }

    /// The most heap bytes that a payload of `input_len` bytes may ask for.
    pub const fn memory(&self, input_len: usize) -> usize {
        match self.memory {
            Some(bytes) => bytes,
            None => input_len.saturating_mul(32).saturating_add(32 * MIB),
        }
    }

    #[inline]
    pub(crate) fn check_input_size(&self, len: usize) -> Result<()> {
        if len > self.input_size {
            return Err(exceeded("input size", self.input_size, "bytes"));
        }
        Ok(())
    }
}

impl Default for Limits {
    fn default() -> Limits {
        Limits::new()
    }
}

#[cold]
pub(crate) fn exceeded(name: &str, limit: usize, unit: &str) -> Error {
    Error::new(ErrorKind::Limit, format_args!("over the {name} limit of {limit} {unit}"))
}

#[cold]
pub(crate) fn too_deep(levels: usize) -> Error {
    exceeded("nesting depth", levels, "levels")
}

#[cold]
pub(crate) fn out_of_memory(bytes: usize) -> Error {
    exceeded("decoded memory", bytes, "bytes")
}

#[cold]
pub(crate) fn frame_too_large(bytes: usize) -> Error {
    exceeded("frame size", bytes, "bytes")
}
