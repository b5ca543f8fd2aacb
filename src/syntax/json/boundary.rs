//! Finds where a JSON value ends, across chunks. It counts brackets and checks nothing.

use super::special::bits_of;

const BLOCK: usize = 64;

/// The search for the end of one value. Each byte is looked at once.
#[derive(Clone, Copy)]
pub(crate) struct ValueEnd {
    /// The first byte of the value.
    open: u8,
    depth: usize,
    in_string: bool,
    after_backslash: bool,
}

impl ValueEnd {
    pub(crate) fn new(first_byte: u8) -> ValueEnd {
        ValueEnd { open: first_byte, depth: 0, in_string: false, after_backslash: false }
    }

    /// How much of `chunk` belongs to the value, if it ends there.
    pub(crate) fn find(&mut self, chunk: &[u8]) -> Option<usize> {
        let blocks = match self.open {
            b'{' | b'[' => chunk.as_chunks().0,
            b'"' => &[],
            _ => return chunk.iter().position(|byte| b",]} \t\r\n".contains(byte)),
        };
        for (index, block) in blocks.iter().enumerate() {
            if let Some(len) = self.find_in_block(block) {
                return Some(index * BLOCK + len);
            }
        }
        let done = blocks.len() * BLOCK;
        chunk[done..].iter().position(|&byte| self.ends_with(byte)).map(|at| done + at + 1)
    }

    /// Both closing brackets come two after their opening ones in ASCII.
    fn close(&self) -> u8 {
        self.open + 2
    }

    #[inline]
    fn ends_with(&mut self, byte: u8) -> bool {
        let is_escaped = self.after_backslash;
        self.after_backslash = byte == b'\\' && !is_escaped;
        if byte == b'"' {
            self.in_string ^= !is_escaped;
        } else if !self.in_string && byte == self.open {
            self.depth += 1;
        } else if !self.in_string && byte == self.close() {
            self.depth -= 1;
        }
        self.depth == 0 && !self.in_string
    }

    /// [`ValueEnd::ends_with`] for 64 bytes at once, with a bit for each.
    #[inline]
    fn find_in_block(&mut self, block: &[u8; BLOCK]) -> Option<usize> {
        let mut escaped = u64::from(std::mem::take(&mut self.after_backslash));
        let mut backslashes = bits_of(block, b'\\') & !escaped;
        while backslashes != 0 {
            let first = backslashes & backslashes.wrapping_neg();
            self.after_backslash = first == 1 << 63;
            escaped |= first << 1;
            backslashes &= !(first | first << 1);
        }
        let mut in_string = (bits_of(block, b'"') & !escaped) ^ u64::from(self.in_string);
        for shift in [1, 2, 4, 8, 16, 32] {
            in_string ^= in_string << shift;
        }
        self.in_string = in_string >> 63 == 1;

        let opens = bits_of(block, self.open) & !in_string;
        let mut brackets = opens | bits_of(block, self.close()) & !in_string;
        while brackets != 0 {
            let at = brackets.trailing_zeros();
            self.depth = self.depth + 2 * (opens >> at & 1) as usize - 1;
            if self.depth == 0 {
                return Some(at as usize + 1);
            }
            brackets &= brackets - 1;
        }
        None
    }
}

#[cfg(feature = "threads")]
impl<'a> super::scan::Scanner<'a> {
    #[inline]
    pub(crate) fn len_left(&self) -> usize {
        self.input.len() - self.position
    }

    /// Takes the array that is next, if it has only objects, and looks at none of them.
    #[inline]
    pub(crate) fn unchecked_objects(
        &mut self,
        visit: &mut dyn FnMut(&'a [u8]) -> Option<()>,
    ) -> Option<()> {
        let mut entries = super::Entries::default();
        while entries.next_index(self).ok()?.is_some() {
            self.take_whitespace();
            let rest = Some(&self.input[self.position..]).filter(|it| it.starts_with(b"{"))?;
            let len = ValueEnd::new(b'{').find(rest)?;
            self.position += len;
            visit(&rest[..len])?;
        }
        Some(())
    }
}
