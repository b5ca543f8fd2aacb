//! Writes a map whose members come in any order, and whose length is not known in advance.

use super::head::Out;

/// The members that have been written since `start`.
pub(crate) struct Members {
    start: usize,
    spans: Vec<Span>,
}

/// Offsets from the start of the map.
struct Span {
    key: usize,
    value: usize,
    end: usize,
}

impl Members {
    pub(crate) fn begin(out: &[u8]) -> Members {
        Members { start: out.len(), spans: Vec::new() }
    }

    /// Writes a key. Its value is what is written next.
    pub(crate) fn key(&mut self, out: &mut Vec<u8>, name: &[u8]) {
        let key = self.end_member(out);
        Out(out).string(name);
        self.spans.push(Span { key, value: out.len() - self.start, end: 0 });
    }

    fn end_member(&mut self, out: &[u8]) -> usize {
        let end = out.len() - self.start;
        if let Some(last) = self.spans.last_mut() {
            last.end = end;
        }
        end
    }

    /// Sorts the members by their encoded keys, and keeps the last of each key, as JSON does.
    #[inline]
    pub(crate) fn finish(mut self, out: &mut Vec<u8>) {
        if self.spans.is_empty() {
            return Out(out).map(0);
        }
        self.end_member(out);
        let key = |span: &Span| {
            // The length decides most comparisons, as it does in the encoding.
            (span.value - span.key, &out[self.start + span.key..self.start + span.value])
        };
        self.spans.sort_unstable_by(|a, b| key(a).cmp(&key(b)).then(b.key.cmp(&a.key)));
        self.spans.dedup_by_key(|span| key(span));
        let unsorted = self.start..out.len();
        Out(out).map(self.spans.len());
        for span in &self.spans {
            out.extend_from_within(self.start + span.key..self.start + span.end);
        }
        out.drain(unsorted);
    }
}
