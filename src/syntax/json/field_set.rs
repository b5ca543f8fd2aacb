//! A short way through the JSON of managedFields, which is about half of a typical object.

use super::special::Special;
use super::text::NeedsEscape;

/// The length of the value that starts `json`, if it is a field set as an apiserver writes it:
/// objects in objects, at most `max_depth` deep, already in Go's compact spelling.
pub(super) fn field_set_len(json: &[u8], max_depth: usize) -> Option<usize> {
    let mut rest = json.strip_prefix(b"{\"").filter(|_| max_depth > 1)?;
    let mut depth = 1;
    loop {
        // Here `rest` is inside a key.
        rest = &rest[NeedsEscape::span(rest)..];
        if let Some(next_key) = rest.strip_prefix(br#"":{},""#) {
            rest = next_key;
        } else if let Some(same_key) = rest.strip_prefix(br#"\""#) {
            rest = same_key;
        } else if let Some(inner_key) = rest.strip_prefix(br#"":{""#) {
            (depth, rest) = (depth + 1, inner_key);
            if depth >= max_depth {
                return None;
            }
        } else {
            rest = rest.strip_prefix(br#"":{}"#)?;
            while let [b'}', after @ ..] = rest {
                (depth, rest) = (depth - 1, after);
                if depth == 0 {
                    return Some(json.len() - rest.len());
                }
            }
            rest = rest.strip_prefix(b",\"")?;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn takes_only_whole_compact_field_sets() {
        let set = br#"{"f:a":{".":{},"k:{\"n\":1}":{"f:b":{}}},"f:c":{}}"#;
        assert_eq!(field_set_len(&[set, &b"},{"[..]].concat(), 4), Some(set.len()));
        assert_eq!(field_set_len(set, 3), None);
        for len in 0..set.len() {
            assert_eq!(field_set_len(&set[..len], 9), None);
        }
        for other in [r#"{"a":{},}"#, r#"{"a":{} }"#, r#"{"<":{}}"#, r#"{"a":{"b":{}}"c":{}}"#] {
            assert_eq!(field_set_len(other.as_bytes(), 9), None, "{other}");
        }
    }
}
