//! Uses every public item of the last release, so it compiles only while they all still hold.
//!
//! The compiler decides what is the same type. So a type may move and leave an alias, a struct may
//! gain public fields, and a bound may be loosened.
#![allow(dead_code, deprecated, unused_imports, unused_parens, reason = "it is only compiled")]

#[diagnostic::on_unimplemented(message = "the release has `{Released}` here, not `{Self}`")]
trait Is<Released: ?Sized> {}

impl<T: ?Sized> Is<T> for T {}

/// Unlike an assignment, this allows no coercion.
fn is<Released: ?Sized>(_: &(impl Is<Released> + ?Sized)) {}

fn is_send(_: impl Send) {}

macro_rules! same {
    ($alias:ty, $type:ty) => {
        const _: fn(&$alias) = |x| is::<$type>(x);
    };
}

/// The struct has these fields, and can be written as a literal that ends in `..`.
macro_rules! fields {
    ($struct:path { $($field:ident: $type:ty),* }) => {
        const _: fn($struct) -> $struct = |x| {
            let $struct { $($field,)* .. } = &x;
            $(is::<$type>($field);)*
            $struct { ..x }
        };
    };
}

macro_rules! implement {
    ([$($bounds:tt)*] for $($type:ty,)*) => {
        const _: () = {
            const fn has<T: ?Sized + $($bounds)*>() {}
            $(has::<$type>();)*
        };
    };
}

#[allow(clippy::all, reason = "generated code is uniform")]
mod record {
    use kubewire::api;

    use super::{is, is_send};

    include!("../record/none.rs");
    #[cfg(feature = "arbitrary")]
    include!("../record/arbitrary.rs");
    #[cfg(feature = "cbor")]
    include!("../record/cbor.rs");
    #[cfg(feature = "core")]
    include!("../record/core.rs");
    #[cfg(feature = "full")]
    include!("../record/full.rs");
    #[cfg(feature = "json-patch")]
    include!("../record/json-patch.rs");
    #[cfg(feature = "kube")]
    include!("../record/kube.rs");
    #[cfg(feature = "protojson")]
    include!("../record/protojson.rs");
    #[cfg(feature = "schemars")]
    include!("../record/schemars.rs");
    #[cfg(feature = "tokio")]
    include!("../record/tokio.rs");
    #[cfg(feature = "yaml")]
    include!("../record/yaml.rs");
}
