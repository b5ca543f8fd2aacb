//! The items that the watcher is yet to yield.
//!
//! kube's backoff resets on every event and sleeps on every error. So a list that keeps failing must
//! yield no events, and many unreadable objects must be one error.

use std::collections::VecDeque;
use std::time::Duration;

use kube::runtime::watcher::{Error, Event, Result};
use tokio::time::Instant;

use super::skipped::Skipped;

/// The least time between reports of unreadable events.
const REPORT_INTERVAL: Duration = Duration::from_secs(60);

pub(super) struct Output<T> {
    ready: VecDeque<Result<Event<T>>>,
    list: List<T>,
    /// The unreadable objects that are yet to be reported.
    skipped: Option<Skipped>,
    /// When unreadable events were last reported.
    reported_at: Option<Instant>,
}

enum List<T> {
    /// Nothing of it has been read, or it is done.
    Idle,
    /// `Init` is out, and the objects follow as they are read.
    Begun,
    /// An earlier attempt began and failed, so this one's objects wait until it is whole.
    Retried(Vec<T>),
}

impl<T> Output<T> {
    pub(super) fn new() -> Output<T> {
        Output { ready: VecDeque::new(), list: List::Idle, skipped: None, reported_at: None }
    }

    pub(super) fn pop(&mut self) -> Option<Result<Event<T>>> {
        self.ready.pop_front()
    }

    pub(super) fn event(&mut self, event: Event<T>) {
        self.ready.push_back(Ok(event));
    }

    pub(super) fn error(&mut self, error: Error) {
        self.ready.push_back(Err(error));
    }

    /// Forgets what an unfinished list has given.
    pub(super) fn restart_list(&mut self) {
        self.skipped = None;
        if !matches!(self.list, List::Idle) {
            self.list = List::Retried(Vec::new());
        }
    }

    /// Says that the server has given a good part of a list.
    pub(super) fn list_progressed(&mut self) {
        if matches!(self.list, List::Idle) {
            self.list = List::Begun;
            self.event(Event::Init);
        }
    }

    pub(super) fn listed(&mut self, object: T) {
        self.list_progressed();
        match &mut self.list {
            List::Retried(objects) => objects.push(object),
            _ => self.event(Event::InitApply(object)),
        }
    }

    pub(super) fn end_list(&mut self) {
        self.list_progressed();
        if let List::Retried(objects) = std::mem::replace(&mut self.list, List::Idle) {
            self.event(Event::Init);
            self.ready.extend(objects.into_iter().map(|object| Ok(Event::InitApply(object))));
        }
        self.report_skipped("listed objects");
        self.event(Event::InitDone);
    }

    pub(super) fn skip_listed(&mut self, error: kubewire::Error) {
        Skipped::add(&mut self.skipped, error, true);
    }

    pub(super) fn skip_event(&mut self, error: kubewire::Error) {
        Skipped::add(&mut self.skipped, error, false);
    }

    pub(super) fn report_skipped_events(&mut self) {
        let is_long_ago = |then: Instant| then.elapsed() >= REPORT_INTERVAL;
        if self.skipped.is_some() && self.reported_at.is_none_or(is_long_ago) {
            self.reported_at = Some(Instant::now());
            self.report_skipped("events");
        }
    }

    fn report_skipped(&mut self, what: &'static str) {
        if let Some(skipped) = self.skipped.take() {
            self.error(skipped.report(what));
        }
    }
}
