/// Where in a file a payload starts, so that a decoder's errors can count from the start of the file.
///
/// ```
/// use kubewire::{Decoder, Place, api::meta::v1::Status};
///
/// let (first, second) = b"{}\n{\"code\": true}\n".split_at(3);
/// let mut decoder = Decoder::new().starting_at(Place::default().after(first));
/// assert_eq!(decoder.decode::<Status>(second).unwrap_err().line_and_column(), Some((2, 10)));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Place {
    /// The bytes before it.
    pub offset: usize,
    /// Its line, from 1.
    pub line: usize,
    /// Its column, in characters from 1.
    pub column: usize,
    /// The objects or events before it.
    pub index: usize,
}

/// The start of a file.
impl Default for Place {
    fn default() -> Place {
        Place { offset: 0, line: 1, column: 1, index: 0 }
    }
}

impl Place {
    /// The place after `bytes`, which start here.
    #[must_use]
    pub fn after(self, bytes: &[u8]) -> Place {
        // Sums that fit in a byte compile to the widest vector instructions.
        let characters = |text: &[u8]| -> usize {
            let count = |part: &[u8]| part.iter().map(|&b| u8::from(b as i8 >= -0x40)).sum::<u8>();
            text.chunks(128).map(|part| usize::from(count(part))).sum()
        };
        let (lines, column) = match memchr::memrchr(b'\n', bytes) {
            Some(last) => {
                (memchr::memchr_iter(b'\n', bytes).count(), 1 + characters(&bytes[last + 1..]))
            }
            None => (0, self.column.saturating_add(characters(bytes))),
        };
        let (offset, line) =
            (self.offset.saturating_add(bytes.len()), self.line.saturating_add(lines));
        Place { offset, line, column, ..self }
    }
}
