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
    empty_pages: Pacer,
}

impl Tokens {
    pub(crate) fn new() -> Tokens {
        Tokens {
            seen: HashSet::new(),
            first_objects: HashSet::new(),
            empty_pages: Pacer::new(9, EMPTY_PAGE_INTERVAL, EMPTY_PAGE_INTERVAL),
        }
    }

    /// Returns when the page of `token` may be asked for. `first` names the first object of the page
    /// that gave the token. It is an error if either has come before.
    pub(crate) async fn follow(&mut self, token: &str, first: Option<String>) -> kube::Result<()> {
        if !self.seen.insert(token.to_owned()) {
            return Err(malformed("the server repeats a continue token, so the list has no end"));
        }
        match first.map(|first| self.first_objects.insert(first)) {
            Some(false) => {
                return Err(malformed("the server repeats a page, so the list has no end"));
            }
            Some(true) => {}
            None => self.empty_pages.turn().await,
        }
        Ok(())
    }
}
