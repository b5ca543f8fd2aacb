//! Ends a list whose pages would go on for ever.

use std::collections::HashSet;
use std::time::Duration;

use crate::pacer::Pacer;
use crate::reply::malformed;

const EMPTY_PAGE_INTERVAL: Duration = Duration::from_millis(250);

/// The continue tokens of one list, and the first object of each page.
pub(crate) struct Tokens {
    seen: HashSet<String>,
    first_objects: HashSet<String>,
    /// That of the page that is being read.
    first: Option<String>,
    empty_pages: Pacer,
}

impl Tokens {
    pub(crate) fn new() -> Tokens {
        Tokens {
            seen: HashSet::new(),
            first_objects: HashSet::new(),
            first: None,
            empty_pages: Pacer::new(9, EMPTY_PAGE_INTERVAL, EMPTY_PAGE_INTERVAL),
        }
    }

    /// Takes note of a page's first object. `key` gives its namespace and name.
    pub(crate) fn note<'a>(&mut self, key: impl FnOnce() -> (&'a str, &'a str)) {
        if self.first.is_none() {
            let (namespace, name) = key();
            self.first = (!name.is_empty()).then(|| format!("{namespace}/{name}"));
        }
    }

    /// Returns when the page of `token` may be asked for. It is an error if the token, or the page
    /// that gave it, has come before.
    pub(crate) async fn follow(&mut self, token: &str) -> kube::Result<()> {
        if !self.seen.insert(token.to_owned()) {
            return Err(malformed("the server repeats a continue token, so the list has no end"));
        }
        match self.first.take().map(|first| self.first_objects.insert(first)) {
            Some(false) => {
                return Err(malformed("the server repeats a page, so the list has no end"));
            }
            Some(true) => {}
            None => self.empty_pages.turn().await,
        }
        Ok(())
    }
}
