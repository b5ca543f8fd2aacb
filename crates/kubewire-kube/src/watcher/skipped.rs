//! The report of objects that do not decode, from which a cache learns that they still exist.
//!
//! kube's events have no place for such an object, so the names travel inside the error.

use std::error::Error as StdError;
use std::hash::Hash;
use std::sync::Arc;
use std::{fmt, io};

use kube::Resource;
use kube::runtime::reflector::{ObjectRef, Store};
use kube::runtime::watcher::Error;
use kubewire::Str;

#[derive(Debug)]
pub(super) struct Skipped {
    first: kubewire::Error,
    count: usize,
    /// The namespaces and names of those that a list has left out.
    listed: Vec<(Option<Str>, Str)>,
}

impl Skipped {
    pub(super) fn add(skipped: &mut Option<Skipped>, error: kubewire::Error, is_listed: bool) {
        let item = error.item().filter(|_| is_listed);
        let name = item.and_then(|item| Some((item.namespace.clone(), item.name.clone()?)));
        let skipped = skipped.get_or_insert(Skipped { first: error, count: 0, listed: Vec::new() });
        skipped.count += 1;
        skipped.listed.extend(name);
    }

    pub(super) fn report(self, what: &'static str) -> Error {
        // Only serde_json's error for I/O can hold a value, and it shows only that value's source.
        let cause = io::Error::new(io::ErrorKind::InvalidData, Report(what, self));
        Error::WatchFailed(kube::Error::SerdeError(serde_json::Error::io(cause)))
    }
}

/// What `store` has of the objects that `error` reports as left out of a list.
pub(crate) fn earlier_versions<K>(
    error: &Error,
    store: &Store<K>,
    dynamic_type: &K::DynamicType,
) -> Vec<Arc<K>>
where
    K: Resource<DynamicType: Clone + Eq + Hash> + Clone,
{
    let skipped = match error {
        Error::WatchFailed(kube::Error::SerdeError(error)) => error.source(),
        _ => None,
    };
    let skipped = skipped.and_then(|it| it.downcast_ref::<Skipped>());
    let stored = |(namespace, name): &(Option<Str>, Str)| {
        let mut key = ObjectRef::new_with(name, dynamic_type.clone());
        key.namespace = namespace.as_ref().map(String::from);
        store.get(&key)
    };
    skipped.into_iter().flat_map(|it| &it.listed).filter_map(stored).collect()
}

#[derive(Debug)]
struct Report(&'static str, Skipped);

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Report(what, Skipped { first, count, .. }) = self;
        write!(f, "skipped {count} of the {what}, first {first}")
    }
}

impl StdError for Report {
    fn source(&self) -> Option<&(dyn StdError + 'static)> {
        Some(&self.1)
    }
}

impl fmt::Display for Skipped {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.first.fmt(f)
    }
}

impl StdError for Skipped {}
