//! Merges the items of a patch into a list, and puts them in the order that a server would.

use std::collections::{BTreeMap, BTreeSet};

use super::apply::{self, Table, Verb};
use super::node::Node;
use super::{PATCH, no_merge_key};
use crate::error::{Error, ErrorKind, Result, at_index, within};
use crate::schema::{FieldInfo, Strategy};
use crate::syntax::json::scan::Token;

/// How often a list of a patch may name one item. Each time takes as long as the item is large.
const MOST_MERGES: usize = 16;

/// What tells an item from the others: itself, or the value of its merge key.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Key {
    String(String),
    Other(Vec<u8>),
}

type Keyed<'a> = (Key, Node<'a>);

/// What the schema says of a list.
pub(super) struct List {
    is_merged: bool,
    merge_key: Option<&'static str>,
    table: Table,
}

impl List {
    pub(super) fn of(field: &FieldInfo) -> List {
        let strategy = field.patching.map(|patching| patching.strategy);
        List {
            is_merged: matches!(strategy, Some(Strategy::Merge | Strategy::MergeRetainKeys)),
            merge_key: field.patching.and_then(|patching| patching.merge_key),
            table: apply::table_of(field),
        }
    }

    /// The keys of an order directive, among which those of `changes` must stand in their order.
    #[inline]
    pub(super) fn checked_order(
        &self,
        order: &[Node<'_>],
        changes: &[Node<'_>],
    ) -> Result<Vec<Key>> {
        let order = self.keys(order)?;
        let mut rest = order.iter();
        for (index, change) in changes.iter().enumerate() {
            let is_in_order = match change {
                _ if order.is_empty() => true,
                // A server refuses a `replace` that follows the last item of the order.
                Node::Object(members) if members.contains_key(PATCH) => {
                    rest.len() > 0 || members[PATCH].as_string().is_ok_and(|it| it == "delete")
                }
                _ => {
                    let key = self.key(change).map_err(at_index(index))?;
                    rest.any(|listed| *listed == key)
                }
            };
            if !is_in_order {
                let message = "`$setElementOrder` lacks this item, or has it in another place";
                return Err(at_index(index)(Error::invalid_value(message)));
            }
        }
        Ok(order)
    }

    #[inline]
    pub(super) fn reorder<'a>(
        &self,
        items: Vec<Node<'a>>,
        order: Vec<Key>,
    ) -> Result<Vec<Node<'a>>> {
        let items = self.keyed(items)?;
        let places = places(items.iter().map(|(key, _)| key));
        Ok(arrange(items, &order, &places))
    }

    /// Without an `order`, that of `changes` counts.
    #[inline]
    pub(super) fn merge<'a>(
        &self,
        live: Vec<Node<'a>>,
        changes: Vec<Node<'a>>,
        order: Option<Vec<Key>>,
    ) -> Result<Vec<Node<'a>>> {
        if !self.is_merged {
            let Some(order) = order else { return Ok(changes) };
            return Ok(arrange(self.keyed(changes)?, &order, &places(&self.keys(&live)?)));
        }
        if self.merge_key.is_some() {
            return self.merge_by_key(live, changes, order);
        }
        let (mut items, added) = (self.keyed(live)?, self.keyed(changes)?);
        let places = places(items.iter().map(|(key, _)| key));
        let order = order.unwrap_or_else(|| added.iter().map(|(key, _)| key.clone()).collect());
        let mut seen = BTreeSet::new();
        items.extend(added);
        items.retain(|(key, _)| seen.insert(key.clone()));
        Ok(arrange(items, &order, &places))
    }

    #[inline]
    fn merge_by_key<'a>(
        &self,
        live: Vec<Node<'a>>,
        patch: Vec<Node<'a>>,
        order: Option<Vec<Key>>,
    ) -> Result<Vec<Node<'a>>> {
        let Changes { replaces, deleted, items: changes } = self.sort_out(patch)?;
        if replaces {
            // A server holds an order against the live items, even where they go.
            if order.is_some() {
                self.keyed(live)?;
            }
            let items = changes.into_iter().map(|(_, (_, item))| item).collect();
            return self.reorder(items, order.unwrap_or_default());
        }
        let mut items = self.keyed(live)?;
        let live_len = items.len();
        items.retain(|(key, _)| !deleted.contains(key));
        // Under an order directive, a server counts the new items that fill the room of deleted
        // ones as if they had stood at the end of the list.
        let placed = if order.is_some() { live_len } else { items.len() };
        let order =
            order.unwrap_or_else(|| changes.iter().map(|(_, (key, _))| key.clone()).collect());

        let mut slots = places(items.iter().map(|(key, _)| key));
        let mut merges = vec![0; items.len() + changes.len()];
        for (index, (key, change)) in changes {
            let slot = *slots.entry(key.clone()).or_insert(items.len());
            merges[slot] += 1;
            match items.get_mut(slot) {
                None => items.push((key, change)),
                Some(_) if merges[slot] > MOST_MERGES => {
                    let message =
                        format_args!("the patch names this item over {MOST_MERGES} times");
                    return Err(at_index(index)(Error::new(ErrorKind::Limit, message)));
                }
                Some((_, item)) => {
                    let target = std::mem::replace(item, Node::NULL).into_members()?;
                    let merged = apply::object(target, change.into_members()?, self.table);
                    *item = Node::Object(merged.map_err(at_index(index))?);
                    // A key that is `null` removes itself.
                    self.key(item).map_err(at_index(index))?;
                }
            }
        }
        slots.retain(|_, slot| *slot < placed);
        Ok(arrange(items, &order, &slots))
    }

    #[inline]
    fn sort_out<'a>(&self, patch: Vec<Node<'a>>) -> Result<Changes<'a>> {
        let mut changes = Changes::default();
        for (index, item) in patch.into_iter().enumerate() {
            let mut members = item.into_members().map_err(at_index(index))?;
            let verb = apply::take_verb(&mut members).map_err(at_index(index))?;
            let item = Node::Object(members);
            let key = || self.key(&item).map_err(at_index(index));
            match verb {
                Some(Verb::Replace) => changes.replaces = true,
                Some(Verb::Delete) => changes.deleted.extend([key()?]),
                None => changes.items.push((index, (key()?, item))),
            }
        }
        Ok(changes)
    }

    /// `item` must be open.
    #[inline]
    fn key(&self, item: &Node<'_>) -> Result<Key> {
        let Some(merge_key) = self.merge_key else { return scalar_key(item) };
        let Node::Object(members) = item else { return Err(item.token().unexpected("an object")) };
        let Some(value) = members.get(merge_key) else { return Err(no_merge_key(merge_key)) };
        if value.is_null() {
            return Ok(Key::Other(value.to_vec()));
        }
        scalar_key(value).map_err(within(merge_key))
    }

    #[inline]
    fn keys(&self, items: &[Node<'_>]) -> Result<Vec<Key>> {
        let key = |(index, item)| self.key(item).map_err(at_index(index));
        items.iter().enumerate().map(key).collect()
    }

    #[inline]
    fn keyed<'a>(&self, items: Vec<Node<'a>>) -> Result<Vec<Keyed<'a>>> {
        let items: Vec<_> = items.into_iter().map(Node::opened).collect::<Result<_>>()?;
        Ok(self.keys(&items)?.into_iter().zip(items).collect())
    }
}

/// The items of a patch's list, by what they ask for.
#[derive(Default)]
struct Changes<'a> {
    replaces: bool,
    deleted: BTreeSet<Key>,
    /// Each with its index in the patch.
    items: Vec<(usize, Keyed<'a>)>,
}

/// Takes the scalars `unwanted` out of `list`.
#[inline]
pub(super) fn delete(list: &mut Node<'_>, unwanted: &[Node<'_>]) -> Result<()> {
    let scalars = List { is_merged: false, merge_key: None, table: None };
    let unwanted = BTreeSet::from_iter(scalars.keys(unwanted)?);
    let items = scalars.keyed(std::mem::replace(list, Node::NULL).into_items()?)?;
    let kept = items.into_iter().filter(|(key, _)| !unwanted.contains(key));
    *list = Node::List(kept.map(|(_, item)| item).collect());
    Ok(())
}

/// Puts the items that `order` names in that order. Each of the others keeps its place among
/// themselves, and goes before the next named item if it stood before that in the live list.
#[inline]
fn arrange<'a>(items: Vec<Keyed<'a>>, order: &[Key], live: &BTreeMap<Key, usize>) -> Vec<Node<'a>> {
    let ranks = places(order);
    let (mut named, mut others) = (Vec::new(), Vec::new());
    for (key, item) in items {
        let place = live.get(&key).copied();
        match ranks.get(&key) {
            Some(&rank) => named.push((rank, place, item)),
            None => others.push((place, item)),
        }
    }
    named.sort_by_key(|&(rank, ..)| rank);
    others.sort_by_key(|&(place, _)| place);

    let (mut arranged, mut others) = (Vec::new(), others.into_iter().peekable());
    for (_, place, item) in named {
        while let Some((_, other)) = others.next_if(|(other, _)| *other < place) {
            arranged.push(other);
        }
        arranged.push(item);
    }
    arranged.extend(others.map(|(_, item)| item));
    arranged
}

/// Where each key first stands.
fn places<'k>(keys: impl IntoIterator<Item = &'k Key>) -> BTreeMap<Key, usize> {
    let mut places = BTreeMap::new();
    for (place, key) in keys.into_iter().enumerate() {
        places.entry(key.clone()).or_insert(place);
    }
    places
}

#[inline]
fn scalar_key(value: &Node<'_>) -> Result<Key> {
    match value.token() {
        Token::String => value.as_string().map(Key::String),
        Token::Number | Token::Bool => Ok(Key::Other(value.to_vec())),
        other => Err(other.unexpected("a string, a number or a boolean")),
    }
}
