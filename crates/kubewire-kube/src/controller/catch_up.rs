//! Repeats the triggers of a user's stream that came before their objects were in the store.
//!
//! A reflector yields each object of a list as it is read, but stores them only when the list is
//! whole. A stream of objects does not show that moment, so it is found by looking at the store.

use std::hash::Hash;
use std::task::Poll;
use std::time::Duration;

use futures_util::{FutureExt, Stream, StreamExt, stream};
use kube::Resource;
use kube::runtime::reflector::{ObjectRef, Store};
use kube::runtime::watcher::Result;

use crate::watcher::is_later;

/// For a store that another task fills, which does not wake this one.
const INTERVAL: Duration = Duration::from_millis(500);

/// The same objects, and the keys of those that have since reached `store`.
pub(super) fn catch_up<K>(
    changed: impl Stream<Item = Result<K>> + Send,
    store: Store<K>,
    version: fn(&K) -> String,
) -> (impl Stream<Item = Result<K>> + Send, impl Stream<Item = ObjectRef<K>> + Send)
where
    K: Resource<DynamicType: Clone + Default + Eq + Hash> + Clone + Send + Sync,
{
    let (sender, arrived) = futures_channel::mpsc::unbounded();
    let mut early = Early { store, version, objects: Vec::new(), stored: 0 };
    let (mut changed, mut timer) = (Box::pin(changed), None);
    let changed = stream::poll_fn(move |cx| {
        let item = changed.poll_next_unpin(cx);
        let mut is_time = false;
        loop {
            for key in early.take_arrived(is_time) {
                let _controller_has_ended = sender.unbounded_send(key);
            }
            if let Poll::Ready(Some(Ok(object))) = &item {
                early.note(object);
            }
            if item.is_ready() || early.objects.is_empty() {
                return item;
            }
            let sleep = timer.get_or_insert_with(|| Box::pin(tokio::time::sleep(INTERVAL)));
            if sleep.poll_unpin(cx).is_pending() {
                return item;
            }
            (timer, is_time) = (None, true);
        }
    });
    (changed, arrived)
}

struct Early<K: Resource<DynamicType: Eq + Hash> + 'static> {
    store: Store<K>,
    /// The resource version of a stored object.
    version: fn(&K) -> String,
    /// Each with the version that the store is yet to reach.
    objects: Vec<(ObjectRef<K>, String)>,
    /// The size of the store when the last of them came.
    stored: usize,
}

impl<K: Resource<DynamicType: Clone + Default + Eq + Hash> + Clone> Early<K> {
    fn note(&mut self, object: &K) {
        let stored = self.store.len();
        let early = (ObjectRef::from_obj(object), (self.version)(object));
        if !self.has_arrived(&early) {
            self.objects.push(early);
            self.stored = stored;
        }
    }

    fn has_arrived(&self, (key, version): &(ObjectRef<K>, String)) -> bool {
        self.store.get(key).is_some_and(|stored| !is_later(version, &(self.version)(&stored)))
    }

    /// A store takes objects in the stream's order, and does not change during a list. So what came
    /// before an object that it has, or before its size changed, is either there or deleted. Unless
    /// `is_thorough`, this takes constant time while it waits.
    fn take_arrived(&mut self, is_thorough: bool) -> Vec<ObjectRef<K>> {
        let witnesses = if is_thorough { usize::MAX } else { 1 };
        let settled = if self.store.len() == self.stored {
            let mut latest_first = self.objects.iter().enumerate().rev().take(witnesses);
            latest_first.find(|(_, it)| self.has_arrived(it)).map_or(0, |(index, _)| index + 1)
        } else {
            self.objects.len()
        };
        if settled == 0 {
            return Vec::new();
        }
        let waiting = self.objects.split_off(settled);
        let keys = std::mem::replace(&mut self.objects, waiting).into_iter().map(|(key, _)| key);
        keys.filter(|key| self.store.get(key).is_some()).collect()
    }
}
