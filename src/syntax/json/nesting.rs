//! Tracks nesting without recursion, for values that are only checked.

/// The open arrays and objects, one bit each.
#[derive(Default)]
pub(super) struct Nesting {
    pub(super) depth: usize,
    innermost: u64,
    outer: Vec<u64>,
}

impl Nesting {
    #[inline(always)]
    pub(super) fn push(&mut self, is_object: bool) {
        self.depth += 1;
        if self.depth.is_multiple_of(64) {
            self.outer.push(self.innermost);
        }
        self.innermost = self.innermost << 1 | u64::from(is_object);
    }

    #[inline(always)]
    pub(super) fn pop(&mut self) {
        self.innermost >>= 1;
        if self.depth.is_multiple_of(64) {
            self.innermost = self.outer.pop().unwrap_or_default();
        }
        self.depth -= 1;
    }

    #[inline(always)]
    pub(super) fn in_object(&self) -> bool {
        self.innermost & 1 == 1
    }
}
