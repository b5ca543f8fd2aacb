//! The tests of kubewire-kube. They are one program, since each would link kube again.

#[path = "../../../../tests/support/counting.rs"]
mod counting;
#[path = "../../../../tests/support/loose_json.rs"]
mod loose_json;

mod conversions;
mod live;
mod mock;
mod schemas;
mod shared;

#[allow(dead_code, reason = "the tests stand in for each `main`")]
#[allow(clippy::duplicate_mod, reason = "each webhook is a program of its own")]
#[path = "../../examples"]
mod examples {
    pub mod authorization_webhook;
    #[path = "crash_loop/main.rs"]
    pub mod crash_loop;
    #[path = "operator/main.rs"]
    pub mod operator;
    pub mod reflector;
    pub mod sidecar_webhook;
}

/// Builds one of kubewire's types, or of k8s-openapi's, from a JSON literal.
macro_rules! object {
    ($($json:tt)*) => {
        serde_json::from_value(serde_json::json!({$($json)*})).unwrap()
    };
}
use object;
