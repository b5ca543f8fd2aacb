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
    pub(crate) fn finish(mut self, out: &mut Vec<u8>) {
        self.end_member(out);
        let written = out.split_off(self.start);
        let key = |span: &Span| &written[span.key..span.value];
        self.spans.reverse();
        self.spans.sort_by_key(key);
        self.spans.dedup_by_key(|span| key(span));
        Out(out).map(self.spans.len());
        for span in &self.spans {
            out.extend_from_slice(&written[span.key..span.end]);
        }
    }
}
