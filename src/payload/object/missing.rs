//! What an object uses that a release of Kubernetes does not have.

use std::any::Any;
use std::fmt;
use std::iter::successors;

use super::registry::find_in;
use super::{Kind, Object};
use crate::api::meta::v1::ObjectMeta;
use crate::api::runtime::RawExtension;
use crate::error::{Result, Segment, limits, quote};
use crate::reflect::walk::{Trail, Visitor, walk};
use crate::reflect::{AnyMessage, Ref, holds_anything, unknown};
use crate::schema::type_meta::split_api_version;
use crate::schema::{INLINE, KindInfo, Releases};
use crate::{Release, UnknownFields};

/// Each item of a `v1` List is a payload of its own, so a decoder's limit does not bound this.
const MOST_NESTED_LISTS: usize = 16;

/// A kind or a field that a release of Kubernetes lacks, from [`Object::missing_in`].
///
/// `Display` gives one line, with the object, the path and the releases that do have it.
#[derive(Clone)]
pub struct Missing {
    /// The indexes of the items that lead to the object, if it is in a list.
    items: Vec<usize>,
    object: String,
    /// From the object on. It is empty for the object's kind.
    field: String,
    /// `None` if the schema does not know it.
    releases: Option<&'static Releases>,
    /// A kind that takes its place, and that the release has.
    replacement: Option<&'static KindInfo>,
}

impl Missing {
    /// Whether it is an object's kind that is missing, and not one of its fields.
    pub fn is_kind(&self) -> bool {
        self.field.is_empty()
    }

    /// The path of the field, or of the item whose kind is missing. For the kind of the outermost
    /// object, it is empty.
    #[inline]
    pub fn path(&self) -> String {
        let items = self.items.iter().map(|index| format!("items[{index}]"));
        let path = Vec::from_iter(items).join(".");
        let is_joined = path.is_empty() || self.is_kind() || self.field.starts_with('[');
        format!("{path}{}{}", if is_joined { "" } else { "." }, self.field)
    }

    /// The releases that do have it, oldest first. There are none if the schema does not know it,
    /// or if it went before [`Release::OLDEST`].
    pub fn releases(&self) -> impl Iterator<Item = Release> {
        Release::all().filter(|&release| self.releases.is_some_and(|of| of.has(release)))
    }
}

impl fmt::Display for Missing {
    #[inline]
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.items.iter().try_for_each(|index| write!(f, "items[{index}]: "))?;
        let what = if self.is_kind() { "the kind" } else { &self.field };
        write!(f, "{}: {what} is ", self.object)?;
        match self.releases {
            Some(releases) if releases.text.starts_with("no ") => {
                write!(f, "in {}", releases.text)?
            }
            Some(releases) => write!(f, "only in {}", releases.text)?,
            None => write!(
                f,
                "not in the schema of Kubernetes {} to {}",
                Release::OLDEST,
                Release::NEWEST
            )?,
        }
        self.replacement.map_or(Ok(()), |replacement| {
            write!(f, "; use {} {}", replacement.api_version, replacement.kind)
        })
    }
}

impl fmt::Debug for Missing {
    #[inline]
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Missing").field(&format_args!("{self}")).finish()
    }
}

impl Object {
    /// The kinds and fields in this object, or in this list, that `release` does not have.
    ///
    /// ```
    /// # #[cfg(feature = "core")] {
    /// let body = br#"{"apiVersion":"v1","kind":"Pod","spec":{"hostnameOverride":"web"}}"#;
    /// let pod: kubewire::Object = kubewire::from_slice(body)?;
    ///
    /// let missing = pod.missing_in("1.30".parse()?)?;
    /// assert_eq!(missing[0].path(), "spec.hostnameOverride");
    /// assert_eq!(missing[0].releases().next(), Some("1.34".parse()?));
    /// assert!(pod.missing_in("1.34".parse()?)?.is_empty());
    /// # }
    /// # Ok::<(), kubewire::Error>(())
    /// ```
    ///
    /// A field counts if it holds anything. A kind counts from the release that stopped serving it.
    /// Nothing inside a missing kind or field is listed. Feature gates play no part.
    ///
    /// Unknown fields are missing from every release, and so are unknown kinds of a built-in group.
    /// That includes the kinds that are not enabled, so turn on the features `full` and `removed`
    /// to check any manifest. Custom resources are passed over.
    ///
    /// # Errors
    ///
    /// It fails only if an item of a `v1` List cannot be read.
    #[inline]
    pub fn missing_in(&self, release: Release) -> Result<Vec<Missing>> {
        let (kinds, read) = (Kind::all(), RawExtension::to_object);
        let mut search = Search { release, kinds, read, items: Vec::new(), found: Vec::new() };
        search.object(self)?;
        Ok(search.found)
    }
}

struct Search {
    release: Release,
    // These two are handed in, since code that names them compiles every kind.
    kinds: &'static [Kind],
    read: fn(&RawExtension) -> Result<Object>,
    items: Vec<usize>,
    found: Vec<Missing>,
}

impl Search {
    #[inline]
    fn object(&mut self, object: &Object) -> Result<()> {
        if let Some(typed) = object.typed() {
            return self.kind(typed);
        }
        let (group, _) = split_api_version(object.api_version()).unwrap_or_default();
        // The group of a custom resource has a dot. A Table is the one built-in kind without a struct.
        let is_built_in = !group.contains('.') || self.kinds.iter().any(|is| is.group() == group);
        if is_built_in && (group, object.kind()) != ("meta.k8s.io", "Table") {
            let kind = format!("{} {}", object.api_version(), object.kind());
            let label = label(quote(kind.as_bytes()), object.metadata());
            self.report(label, String::new(), None, None);
        }
        Ok(())
    }

    #[inline]
    fn kind(&mut self, message: &dyn AnyMessage) -> Result<()> {
        let Some(kind) = &message.info().kind else { return Ok(()) };
        let items = message.info().index_of(b"items", 0).filter(|_| kind.kind.ends_with("List"));
        if let Some(Ref::List(list)) = items.map(|index| message.field(index)) {
            list.items().enumerate().try_for_each(|(index, item)| self.item(index, item))?;
        }
        let label = label(format_args!("{} {}", kind.api_version, kind.kind), message.metadata());
        match kind.releases {
            Some(releases) if !releases.has(self.release) => {
                self.report(label, String::new(), Some(releases), self.replacement(kind));
            }
            _ => walk(message, &mut Fields { search: self, label, items }),
        }
        Ok(())
    }

    /// A kind's replacement may have been replaced in its turn, or be yet to come.
    #[inline]
    fn replacement(&self, kind: &KindInfo) -> Option<&'static KindInfo> {
        let next = |kind: &KindInfo| {
            let (api_version, name) = kind.replacement?.split_once(' ')?;
            find_in(self.kinds, api_version, name).map(|next| next.info())
        };
        // The bound is for a cycle, which nothing upstream forbids.
        let mut chain = successors(next(kind), |kind| next(kind)).take(self.kinds.len());
        let is_served = |kind: &&KindInfo| kind.releases.is_none_or(|of| of.has(self.release));
        // Upstream may name a beta version although the release has a stable one.
        let is_stable_twin = |other: &&KindInfo| {
            (other.group, other.kind) == (kind.group, kind.kind)
                && other.version[1..].bytes().all(|byte| byte.is_ascii_digit())
        };
        let stable = self.kinds.iter().map(Kind::info).filter(is_stable_twin).rfind(is_served);
        stable.or_else(|| chain.find(is_served))
    }

    #[inline]
    fn item(&mut self, index: usize, item: Ref<'_>) -> Result<()> {
        let Ref::Message(item) = item else { return Ok(()) };
        self.items.push(index);
        let searched = match (item as &dyn Any).downcast_ref() {
            _ if self.items.len() > MOST_NESTED_LISTS => Err(limits::too_deep(MOST_NESTED_LISTS)),
            Some(raw) => (self.read)(raw).and_then(|object| self.object(&object)),
            None => self.kind(item),
        };
        self.items.pop();
        searched.map_err(|error| {
            error.without_place().within(Segment::Index(index)).within(Segment::field("items"))
        })
    }

    #[inline]
    fn report(
        &mut self,
        object: String,
        field: String,
        releases: Option<&'static Releases>,
        replacement: Option<&'static KindInfo>,
    ) {
        self.found.push(Missing {
            items: self.items.clone(),
            object,
            field,
            releases,
            replacement,
        });
    }
}

fn label(kind: impl fmt::Display, metadata: Option<&ObjectMeta>) -> String {
    let name = metadata.map(|metadata| match (&*metadata.namespace, &*metadata.name) {
        (_, "") => String::new(),
        ("", name) => format!(" {}", quote(name.as_bytes())),
        (namespace, name) => format!(" {}", quote(format!("{namespace}/{name}").as_bytes())),
    });
    format!("{kind}{}", name.unwrap_or_default())
}

/// Goes through the fields of one object.
struct Fields<'s> {
    search: &'s mut Search,
    label: String,
    /// The index of a list's items, which are objects of their own.
    items: Option<usize>,
}

impl Visitor for Fields<'_> {
    #[inline]
    fn enters(&mut self, trail: &Trail<'_>, message: &dyn AnyMessage, index: usize) -> bool {
        let (info, field) = (message.info(), &message.info().fields[index]);
        let lacking = field.releases.filter(|releases| !releases.has(self.search.release));
        if lacking.is_none() {
            return info.kind.is_none() || self.items != Some(index);
        }
        if holds_anything(message, index) {
            // An inline field has no name of its own, so its members stand for it.
            for name in member_names(message, index) {
                let path = trail.path_to(name.into());
                self.search.report(self.label.clone(), path, lacking, None);
            }
        }
        false
    }

    #[inline]
    fn unknown(&mut self, trail: &Trail<'_>, unknown: &UnknownFields) {
        for name in unknown::names(unknown, &|_| true) {
            self.search.report(self.label.clone(), trail.path_to(name), None, None);
        }
    }
}

/// The JSON names that a field which holds something stands for.
#[inline]
fn member_names(message: &dyn AnyMessage, index: usize) -> Vec<&'static str> {
    let field = &message.info().fields[index];
    match message.field(index) {
        Ref::Message(inner) if field.has(INLINE) => (0..inner.info().fields.len())
            .filter(|&index| holds_anything(inner, index))
            .flat_map(|index| member_names(inner, index))
            .collect(),
        _ => vec![field.json_name],
    }
}
