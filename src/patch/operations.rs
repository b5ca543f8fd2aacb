//! Turns the difference between two JSON texts into operations on a third.
//!
//! `before` is `original` after decoding and encoding. What differs between `before` and `after` is
//! the caller's doing; `original` says which of the members on the way there exist.

use std::collections::{BTreeSet, HashMap, VecDeque};

use json_patch::jsonptr::PointerBuf;
use json_patch::{
    AddOperation, MoveOperation, Patch, PatchOperation, RemoveOperation, ReplaceOperation,
};

use super::members::{Members, are_alike, check_depth, members};
use crate::codec::serde::foreign_json;
use crate::error::{Error, Result};
use crate::syntax::json::items;

pub(super) fn between(original: &[u8], before: &[u8], after: &[u8]) -> Result<Patch> {
    check_depth(after)?;
    let mut diff = Diff { operations: Vec::new(), path: PointerBuf::new() };
    diff.value(Some(original), before, after)?;
    Ok(Patch(diff.operations))
}

struct Diff {
    operations: Vec<PatchOperation>,
    path: PointerBuf,
}

impl Diff {
    fn value(&mut self, original: Option<&[u8]>, before: &[u8], after: &[u8]) -> Result<()> {
        if are_alike(before, after) {
            return Ok(());
        }
        if let (Some(before), Some(after)) = (members(before)?, members(after)?) {
            let existing = original.map(members).transpose()?.flatten();
            if existing.is_none() {
                self.set(original.is_some(), b"{}")?;
            }
            return self.object(&existing.unwrap_or_default(), &before, &after);
        }
        match (original.map(items).transpose()?.flatten(), items(before)?, items(after)?) {
            (Some(original), Some(before), Some(after)) if original.len() == before.len() => {
                self.array(&original, &before, &after)
            }
            _ => self.set(original.is_some(), after),
        }
    }

    fn object(
        &mut self,
        original: &Members<'_>,
        before: &Members<'_>,
        after: &Members<'_>,
    ) -> Result<()> {
        for key in before.keys().chain(after.keys()).collect::<BTreeSet<_>>() {
            self.path.push_back(key.as_str());
            match (original.get(key).copied(), before.get(key), after.get(key)) {
                (original, Some(before), Some(after)) => self.value(original, before, after)?,
                (original, None, Some(after)) => self.set(original.is_some(), after)?,
                (Some(_), _, None) => self.remove(self.path.clone()),
                (None, _, None) => {}
            }
            self.path.pop_back();
        }
        Ok(())
    }

    /// Removes the items that are gone, and then settles each place from the first to the last.
    fn array(&mut self, original: &[&[u8]], before: &[&[u8]], after: &[&[u8]]) -> Result<()> {
        let sources = pair_up(before, after);
        let mut waiting: Vec<usize> = sources.iter().flatten().copied().collect();
        waiting.sort_unstable();
        for gone in (0..before.len()).rev().filter(|index| waiting.binary_search(index).is_err()) {
            self.remove(self.path.with_trailing_token(gone));
        }
        let mut waiting = VecDeque::from(waiting);
        for (place, source) in sources.into_iter().enumerate() {
            let behind = source.and_then(|source| waiting.binary_search(&source).ok());
            if let Some(behind) = behind {
                waiting.remove(behind);
            }
            if let Some(behind @ 1..) = behind {
                let [from, path] =
                    [place + behind, place].map(|n| self.path.with_trailing_token(n));
                self.operations.push(PatchOperation::Move(MoveOperation { from, path }));
            }
            self.path.push_back(place);
            match source {
                Some(source) => self.value(Some(original[source]), before[source], after[place])?,
                None => self.set(false, after[place])?,
            }
            self.path.pop_back();
        }
        Ok(())
    }

    fn set(&mut self, exists: bool, json: &[u8]) -> Result<()> {
        let value = foreign_json::read(json).map_err(Error::without_place)?;
        let path = self.path.clone();
        self.operations.push(match exists {
            true => PatchOperation::Replace(ReplaceOperation { path, value }),
            false => PatchOperation::Add(AddOperation { path, value }),
        });
        Ok(())
    }

    fn remove(&mut self, path: PointerBuf) {
        self.operations.push(PatchOperation::Remove(RemoveOperation { path }));
    }
}

/// What two items must share to be taken for the same one.
type Likeness = fn(&[u8]) -> Option<&[u8]>;

/// For each item of `after`, the item of `before` that it was made from: an equal one, else one of
/// the same name, else the next that is left over.
fn pair_up(before: &[&[u8]], after: &[&[u8]]) -> Vec<Option<usize>> {
    let mut sources = vec![None; after.len()];
    let mut is_taken = vec![false; before.len()];
    // Items that stayed in their place go first, so that equal ones do not trade places.
    for (index, (old, new)) in before.iter().zip(after).enumerate() {
        if old == new {
            (sources[index], is_taken[index]) = (Some(index), true);
        }
    }
    let likenesses: [Likeness; 3] = [|item| Some(item), name, |_| Some(b"")];
    for likeness in likenesses {
        let mut free: HashMap<&[u8], Vec<usize>> = HashMap::new();
        for index in (0..before.len()).rev().filter(|&index| !is_taken[index]) {
            if let Some(key) = likeness(before[index]) {
                free.entry(key).or_default().push(index);
            }
        }
        for (source, item) in sources.iter_mut().zip(after).filter(|(source, _)| source.is_none()) {
            *source = likeness(item).and_then(|key| free.get_mut(key)?.pop());
            if let Some(index) = *source {
                is_taken[index] = true;
            }
        }
    }
    sources
}

fn name(item: &[u8]) -> Option<&[u8]> {
    members(item).ok()??.get("name").copied()
}
