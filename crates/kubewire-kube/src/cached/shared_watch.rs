//! One watch for any number of readers. Whichever of them is polled drives it for all.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::task::{Context, Poll, Wake, Waker};

use futures_channel::mpsc::{self, UnboundedSender};
use futures_util::stream::{self, BoxStream};
use futures_util::{Stream, StreamExt};
use kube::runtime::watcher::{Event, Result};

type Item<T> = Result<Event<T>>;

pub(super) struct SharedWatch<T> {
    watch: Mutex<BoxStream<'static, Item<T>>>,
    readers: Arc<Readers<T>>,
    /// Each stream of events has a clone, whether or not it has been polled.
    held: Arc<()>,
}

/// `None` only wakes a reader.
struct Readers<T>(Mutex<Vec<UnboundedSender<Option<Item<T>>>>>);

impl<T: Clone + Send + 'static> SharedWatch<T> {
    pub(super) fn new(watch: BoxStream<'static, Item<T>>) -> Arc<SharedWatch<T>> {
        let readers = Arc::new(Readers(Mutex::default()));
        Arc::new(SharedWatch { watch: Mutex::new(watch), readers, held: Arc::default() })
    }

    pub(super) fn has_readers(&self) -> bool {
        Arc::strong_count(&self.held) > 1
    }

    /// The events from its first poll on. An error cannot be cloned, and goes to the oldest reader alone.
    pub(super) fn read(self: &Arc<Self>) -> impl Stream<Item = Item<T>> + Send + Unpin + use<T> {
        let (this, (sender, mut items)) = (self.clone(), mpsc::unbounded());
        let (mut sender, held) = (Some(sender), self.held.clone());
        let all_readers = Waker::from(self.readers.clone());
        stream::poll_fn(move |cx| {
            let _goes_with_the_stream = &held;
            this.readers.open().extend(sender.take());
            loop {
                while let Poll::Ready(Some(item)) = items.poll_next_unpin(cx) {
                    if item.is_some() {
                        return Poll::Ready(item);
                    }
                }
                // The lock is held until the item is queued, so that items keep their order.
                let mut watch = this.watch.lock().unwrap_or_else(PoisonError::into_inner);
                match watch.poll_next_unpin(&mut Context::from_waker(&all_readers)) {
                    Poll::Ready(Some(item)) => this.readers.tell(item),
                    nothing => return nothing,
                }
            }
        })
    }
}

impl<T> Readers<T> {
    fn open(&self) -> MutexGuard<'_, Vec<UnboundedSender<Option<Item<T>>>>> {
        let mut readers = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        readers.retain(|it| !it.is_closed());
        readers
    }

    fn tell(&self, item: Item<T>)
    where
        T: Clone,
    {
        let (event, mut error) = (item.as_ref().ok().cloned(), item.err());
        for reader in self.open().iter() {
            let _has_gone = reader.unbounded_send(error.take().map(Err).or(event.clone().map(Ok)));
        }
    }
}

impl<T> Wake for Readers<T> {
    fn wake(self: Arc<Self>) {
        self.open().iter().for_each(|reader| drop(reader.unbounded_send(None)));
    }
}
