//! Both sides know the same kinds.

use std::sync::LazyLock;

use kubewire::Kind;
use serde_json::{Value, json};

use crate::oracle::Oracle;
use crate::removed::is_removed;

#[test]
#[ignore = "needs the oracle"]
fn oracle_has_no_kind_with_protobuf_that_we_lack() {
    let reply = Oracle::start().ask(&json!({"op": "kinds"})).unwrap();
    let kinds = reply["kinds"].as_array().unwrap();
    let is_missing = |kind: &&Value| {
        let part = |key: &str| kind[key].as_str().unwrap();
        kind["protobuf"] == true && Kind::find(part("apiVersion"), part("kind")).is_none()
    };
    assert!(kinds.len() >= current().len());
    assert_eq!(kinds.iter().filter(is_missing).collect::<Vec<_>>(), [] as [&Value; 0]);
}

/// All of ours but those that Kubernetes has removed.
pub fn current() -> &'static [Kind] {
    static KINDS: LazyLock<Vec<Kind>> =
        LazyLock::new(|| Kind::all().iter().copied().filter(|kind| !is_removed(kind)).collect());
    &KINDS
}

/// All current ones but two, which Go's scheme does not hold as `v1`: they travel in URLs.
pub fn shared_with_go() -> impl Iterator<Item = &'static Kind> {
    current().iter().filter(|kind| !matches!(kind.kind(), "ApplyOptions" | "TableOptions"))
}
