//! Where something is in a file.

use kubewire::{Error, ErrorKind};

use crate::failure::Failure;

/// Lines and columns count from 1, and columns in characters.
#[derive(Clone, Copy)]
pub struct Place {
    pub offset: usize,
    pub line: usize,
    pub column: usize,
}

fn characters(text: &[u8]) -> usize {
    text.iter().filter(|&&byte| byte & 0xc0 != 0x80).count()
}

impl Place {
    pub const START: Place = Place { offset: 0, line: 1, column: 1 };

    pub fn after(self, bytes: &[u8]) -> Place {
        let column = match memchr::memrchr(b'\n', bytes) {
            Some(last) => 1 + characters(&bytes[last + 1..]),
            None => self.column + characters(bytes),
        };
        let line = self.line + memchr::memchr_iter(b'\n', bytes).count();
        Place { offset: self.offset.wrapping_add(bytes.len()), line, column }
    }

    /// Where `text`, of one line, would start if it ended here. Only what follows it is in the file.
    pub fn before(self, text: &[u8]) -> Place {
        let column = self.column.wrapping_sub(characters(text));
        Place { offset: self.offset.wrapping_sub(text.len()), column, ..self }
    }

    /// Words an error of a decoder that began here, after `count` objects, events or items, as if
    /// it had read the file from the start.
    pub fn explain(self, error: &Error, count: usize) -> Failure {
        let mut message = error.to_string();
        if let Some(item) = error.item() {
            message =
                message.replacen(&item.index.to_string(), &(count + item.index).to_string(), 1);
        } else if error.kind() == ErrorKind::Truncated {
            for noun in ["object", "event"] {
                message = message.replace(&format!("{noun} 0"), &format!("{noun} {count}"));
            }
        }
        let place = match (error.line_and_column(), error.offset()) {
            (Some((1, column)), _) => {
                format!("line {}, column {}", self.line, self.column.wrapping_add(column - 1))
            }
            (Some((line, column)), _) => format!("line {}, column {column}", self.line + line - 1),
            (None, Some(offset)) => format!("byte {}", self.offset.wrapping_add(offset)),
            (None, None) => return Failure::Input(message),
        };
        let cause = message.rsplit_once(" (").map_or(&*message, |(cause, _own_place)| cause);
        Failure::Input(format!("{cause} ({place})"))
    }
}
