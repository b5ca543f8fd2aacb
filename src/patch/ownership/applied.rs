//! Whether an apply would leave both the values and its manager's set of fields as they are.
//!
//! The set shows how the server has merged each value, so this works without a schema too.

use super::field_set::FieldSet;
use super::keys::Keys;
use super::node::{Name, Node, Shape};
use super::stored::is_stored_as;
use super::top::{Entry, Top};
use crate::reflect::Ref;
use crate::schema::Label;

/// Nobody owns these. An apply is refused if it has one of the first four and that differs.
const UNOWNED: [&str; 8] = [
    "name",
    "namespace",
    "uid",
    "resourceVersion",
    "generation",
    "creationTimestamp",
    "managedFields",
    "selfLink",
];

/// `subresource` is empty or `status`.
#[inline]
pub fn is_applied(
    wanted: &Top<'_>,
    live: &Top<'_>,
    manager: &str,
    subresource: &str,
) -> Option<bool> {
    let (entries, [ours, theirs]) =
        (live.entries(), [wanted, live].map(|it| it.node.member("metadata")));
    let is_same = |name: &&str| {
        let text = ours.member(name).text();
        text == theirs.member(name).text() || text.is_empty() && *name != "name"
    };
    let is_of_one_type = (wanted.api_version, wanted.kind) == (live.api_version, live.kind);
    let entry = entries.iter().find(|it| it.is_apply_of(manager, subresource));
    let json = match entry {
        Some(entry) => entry.fields().filter(|_| entry.api_version() == live.api_version)?,
        // The manager owns nothing, unless a decoder has left its entry out.
        None => entries.first().filter(|it| it.is_as_served()).map(|_| b"{}".into())?,
    };
    if !is_of_one_type || !UNOWNED[..4].iter().all(is_same) {
        return None;
    }
    let set = FieldSet::parse(&json).ok()?;
    let others = entries
        .iter()
        .filter(|it| it.subresource() == subresource && !it.is_apply_of(manager, subresource));
    let others = Vec::from_iter(others.filter_map(Entry::fields));
    let others = others.iter().map(|it| FieldSet::parse(it).ok()).collect::<Option<Vec<_>>>()?;
    let has_subresource =
        live.shape.table.is_some() || entries.iter().any(|it| it.subresource() == "status");

    let top = Place { set: Some(&set), others: Vec::from_iter(&others), shape: live.shape };
    let mut matched = 0;
    let all = wanted.node.all_members(&mut |name, value| {
        let (place, current) = (top.member(name), live.node.at(name));
        let name = name.text;
        matched += usize::from(place.set.is_some());
        match name {
            "apiVersion" | "kind" => true,
            _ if !subresource.is_empty() && name != subresource => place.set.is_none(),
            "status"
                if subresource.is_empty()
                    && place.set.is_none()
                    && (has_subresource || value.is_absent()) =>
            {
                true
            }
            "metadata" => {
                let place = Place { shape: Top::metadata_shape(), ..place };
                let holds = |value: Node<'_>| place.members(value, current, &UNOWNED);
                match value.is_plain() {
                    true => holds(value),
                    false => value.json().is_some_and(|json| holds(Node::Json(&json))),
                }
            }
            "data" | "stringData" if live.is_secret() => {
                secret_data(name, wanted.node, live.node, place)
            }
            _ => place.holds(value, current),
        }
    });
    Some(all? && matched == set.children.len())
}

/// A server stores `stringData` in `data`, over any entry of the same key.
#[inline]
fn secret_data(name: &str, wanted: Node<'_>, live: Node<'_>, place: Place<'_>) -> bool {
    let (mut count, texts) = (0, wanted.member("stringData"));
    let all = wanted.member(name).all_members(&mut |Name { text: key, .. }, value| {
        let (stored, text) = (live.member("data").member(key), texts.member(key));
        count += 1;
        place.set.is_some_and(|set| set.field(key).is_some())
            && match text.is_absent() {
                true => !stored.is_absent() && is_stored_as(value, stored, place.shape.part()),
                false => {
                    let bytes = crate::Bytes::copy_from_slice(text.text().as_bytes());
                    !stored.is_absent()
                        && is_stored_as(Node::Typed(Ref::Bytes(&bytes)), stored, Shape::default())
                }
            }
    });
    all == Some(true)
        && place.set.is_some_and(|set| set.children.len() == count)
        && (count > 0 || !place.takes_empty_map(live.member(name)))
}

/// What is known of one place in the object.
struct Place<'s> {
    /// What the manager owns there.
    set: Option<&'s FieldSet<'s>>,
    others: Vec<&'s FieldSet<'s>>,
    shape: Shape,
}

impl<'s> Place<'s> {
    #[inline]
    fn member(&self, Name { text: name, field }: Name<'_>) -> Place<'s> {
        let mut others = Vec::new();
        self.others.iter().for_each(|it| others.extend(it.field(name)));
        let shape = field.map_or_else(|| self.shape.member(name), Shape::of);
        Place { set: self.set.and_then(|it| it.field(name)), others, shape }
    }

    /// A server takes a field from its other owners if the apply spells it otherwise than it is
    /// stored, even where its defaults then undo the change.
    #[inline]
    fn spares_others(&self, wanted: Node<'_>, live: Node<'_>) -> bool {
        self.others.is_empty() || wanted.json() == live.json()
    }

    /// A schema knows. Without one, the fields of the other managers may show it.
    #[inline]
    fn is_granular(&self) -> Option<bool> {
        self.shape.is_granular().or(self.others.iter().any(|it| !it.is_leaf()).then_some(true))
    }

    #[inline]
    fn holds(&self, wanted: Node<'_>, live: Node<'_>) -> bool {
        let is_whole = self.set.is_some_and(FieldSet::is_leaf) && self.is_granular() != Some(true);
        if is_whole || wanted.is_absent() {
            return self.set.is_some_and(FieldSet::is_leaf)
                && is_stored_as(wanted, live, self.shape)
                && self.spares_others(wanted, live);
        }
        // A plain struct names none of the fields that a newer server has added to the live one.
        let is_typed = matches!(wanted, Node::Typed(_));
        if !(wanted.is_plain() && (is_typed || live.is_plain())) {
            let both = wanted.json().zip(live.json());
            return both
                .is_some_and(|(wanted, live)| self.holds(Node::Json(&wanted), Node::Json(&live)));
        }
        // Go has no way to leave out a struct, a list or a map that is not a pointer.
        let is_there =
            !live.is_absent() || self.shape.label().is_some_and(|it| it != Label::Optional);
        match wanted.len() {
            // Nobody owns a list that is merged and has no items.
            Some(0) => {
                self.set.is_none()
                    && is_there
                    && self.is_granular().unwrap_or(live.len() == Some(0))
            }
            Some(_) => self.items(wanted, live) == Some(true),
            None if self.takes_empty_map(live) => false,
            None => is_there && self.members(wanted, live, &[]),
        }
    }

    /// A server stores no empty map, so to apply one is a change to whoever else owns it.
    #[inline]
    fn takes_empty_map(&self, live: Node<'_>) -> bool {
        let is_empty = || live.all_members(&mut |_, _| false) != Some(false);
        !self.others.is_empty() && self.shape.label() == Some(Label::Mapped) && is_empty()
    }

    /// `wanted` must be plain.
    #[inline]
    fn members(&self, wanted: Node<'_>, live: Node<'_>, ignored: &[&str]) -> bool {
        let (mut stated, mut matched) = (0, 0);
        let all = wanted.all_members(&mut |name, value| {
            stated += 1;
            ignored.contains(&name.text) || {
                let place = self.member(name);
                matched += usize::from(place.set.is_some());
                place.holds(value, live.at(name))
            }
        });
        // An empty object is owned for its own sake.
        let is_owned_alike = match self.set {
            Some(set) => matched == set.children.len() && (stated == 0) == set.is_leaf(),
            None => stated > 0 || !ignored.is_empty(),
        };
        all == Some(true) && is_owned_alike
    }

    /// The wanted items must be the owned ones, and stand in the live list in the same order.
    #[inline]
    fn items(&self, wanted: Node<'_>, live: Node<'_>) -> Option<bool> {
        let set = self.set.filter(|it| Some(it.children.len()) == wanted.len())?;
        let (owned, keys) = (&set.children, Keys::of(set)?);
        let mut present =
            live.items().filter_map(|it| Some((keys.find(it, self.shape.part())?, it)));
        let mut is_taken = vec![false; owned.len()];
        for item in wanted.items() {
            let (index, current) = present.next()?;
            let (key, set) = &owned[index];
            let others = self.others.iter().filter_map(|it| it.child(key)).collect();
            let place = Place { set: Some(set), others, shape: self.shape.part() };
            if std::mem::replace(&mut is_taken[index], true) || !place.holds(item, current) {
                return None;
            }
        }
        Some(present.next().is_none())
    }
}
