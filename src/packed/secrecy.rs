//! Tells which objects must have no part in any other's compression.
//!
//! A dictionary outlives its object, and the size of what is compressed with it tells of its content.

use std::sync::LazyLock;

use memchr::memmem::{self, Finder};

use crate::reflect::debug::LAST_APPLIED;

/// `kinds` is all that the type, the list and the object itself say that it is.
pub(super) fn may_hold_secret(kinds: [&[u8]; 3], object: &[u8]) -> bool {
    let is_telling = |kind: &&[u8]| match *kind {
        b"Secret" | b"SecretList" | b"TokenRequest" | b"TokenReview" => true,
        // It may be a Secret's, and `kubectl apply` keeps the data in this annotation.
        b"PartialObjectMetadata" | b"PartialObjectMetadataList" => {
            memmem::find(object, LAST_APPLIED.as_bytes()).is_some()
        }
        _ => false,
    };
    kinds.iter().all(|kind| kind.is_empty())
        || kinds.iter().any(is_telling)
        || embeds_secret(object)
}

/// Whether `Secret` or `SecretList` is a whole string of JSON, of JSON within a string, or of
/// protobuf, or is a kind in YAML, as it is in a mixed list, an admission review or a custom
/// resource with a manifest.
fn embeds_secret(object: &[u8]) -> bool {
    static SECRET: LazyLock<Finder<'_>> = LazyLock::new(|| Finder::new("Secret"));
    SECRET.find_iter(object).any(|start| {
        let (before, after) = (&object[..start], &object[start + "Secret".len()..]);
        let (len, after) = after.strip_prefix(b"List").map_or((6, after), |after| (10, after));
        match before {
            [.., b'"'] => matches!(after, [b'"' | b'\\', ..]),
            _ if before.ends_with(b"kind: ") || before.ends_with(b"kind: '") => true,
            // An envelope has the kind in its field 2.
            [.., 0x12, stated_len] => *stated_len == len,
            _ => false,
        }
    })
}
