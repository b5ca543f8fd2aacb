//! How many valid objects of each kind a judge accepts. The live tests share this file.

use std::collections::BTreeMap;

use kubewire::arbitrary::{Generator, valid};
use kubewire::{Kind, Object};

/// One for each kind that has rules.
pub fn generators() -> Vec<Generator<Object>> {
    let kinds = Kind::all().iter().filter(|kind| !kind.kind().ends_with("List"));
    let generators = Vec::from_iter(kinds.filter_map(|&kind| valid().of_kind(kind)));
    assert_eq!(generators.len(), 24);
    generators
}

#[derive(Default)]
pub struct Acceptance {
    /// How many were accepted, and how many were judged.
    kinds: BTreeMap<String, (usize, usize)>,
    /// By the end of their paths: how often each came, and an example.
    causes: BTreeMap<String, (usize, String)>,
}

impl Acceptance {
    pub fn add(&mut self, object: &Object, cause: Option<&str>) {
        let kind = format!("{} {}", object.api_version(), object.kind());
        if let Some(cause) = cause {
            let field = cause.split(' ').next().unwrap().replace(char::is_numeric, "");
            let end = Vec::from_iter(field.rsplit('.').take(2)).join(" ");
            self.causes.entry(end).or_insert((0, format!("{kind} {cause:.260}"))).0 += 1;
        }
        let counts = self.kinds.entry(kind).or_default();
        *counts = (counts.0 + usize::from(cause.is_none()), counts.1 + 1);
    }

    pub fn assert_good(self) {
        let mut causes = Vec::from_iter(self.causes.into_values());
        causes.sort_by(|a, b| b.cmp(a));
        causes.iter().take(50).for_each(|(times, cause)| println!("{times} times: {cause}"));
        println!("accepted, of so many: {:?}", self.kinds);
        assert_eq!(self.kinds.len(), generators().len());
        for (kind, (accepted, all)) in self.kinds {
            assert!(accepted * 100 >= all * 95, "{kind}: {accepted} of {all}");
        }
    }
}
