//! The field tables that the generator writes for each message.
//!
//! They are plain data, with no function pointers, so they cost no code for unused types.

#[cfg(feature = "rules")]
pub(crate) mod rules;
pub(crate) mod type_meta;

use crate::syntax::json::bits_of;

/// What the schema says of a message.
pub struct MessageInfo {
    /// The Rust and Go name.
    pub name: &'static str,
    pub form: Form,
    /// In JSON order. A position here is the field's index everywhere else.
    pub fields: &'static [FieldInfo],
    /// A bit for each field that JSON shows even when it is not set.
    pub always_shown: u64,
    /// A row of [`KEY_WIDTH`] bytes for each field, with its `"name":` and then spaces. A row that is
    /// blank or missing leaves the field to be found and written by its `json_name`.
    pub json_keys: &'static [u8],
    /// The first letter of the name in each row, and then spaces. One search of these finds the few
    /// rows that a key can be.
    pub initials: &'static [u8; 64],
    pub kind: Option<KindInfo>,
    /// Whether a decoder that skips managedFields passes over a list of these.
    pub is_skippable: bool,
    /// Whether a server-side apply replaces it whole.
    #[cfg(any(feature = "ownership", feature = "schemars"))]
    pub is_atomic: bool,
    #[cfg(feature = "rules")]
    pub rules: &'static rules::MessageRules,
}

/// Nearly every key fits in this, and so is compared or copied in one step.
pub const KEY_WIDTH: usize = 32;

/// Whether the first `len` bytes are the same.
#[inline(always)]
fn start_alike(a: &[u8; KEY_WIDTH], b: &[u8; KEY_WIDTH], len: usize) -> bool {
    static MASKS: [[u8; KEY_WIDTH]; 2] = [[0xff; KEY_WIDTH], [0; KEY_WIDTH]];
    let mask = &MASKS.as_flattened()[KEY_WIDTH.saturating_sub(len)..];
    let word = |bytes: &[u8], half: usize| u128::from_le_bytes(bytes.as_chunks().0[half]);
    let difference = |half: usize| (word(a, half) ^ word(b, half)) & word(mask, half);
    difference(0) | difference(1) == 0
}

/// The indexes of the bits in `mask`, lowest first.
#[inline]
pub(crate) fn indexes(mut mask: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let index = (mask != 0).then(|| mask.trailing_zeros() as usize);
        mask &= mask.wrapping_sub(1);
        index
    })
}

/// How a message looks in JSON.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Form {
    Object,
    /// Just the field with this index.
    Transparent(usize),
    /// A schema (index 1), else a boolean (index 0).
    #[cfg_attr(not(feature = "apiextensions"), allow(dead_code))]
    SchemaOrBool,
    /// A list (index 1) if it has items, else a schema (index 0).
    #[cfg_attr(not(feature = "apiextensions"), allow(dead_code))]
    SchemaOrList,
    /// The string `group/version`.
    GroupVersion,
}

impl Form {
    /// That of a `runtime.Unknown`, whose JSON is its second field.
    pub const ENVELOPE: Form = Form::Transparent(1);
}

/// Where the objects of a resource live.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Scope {
    /// In a namespace.
    Namespaced,
    /// In the cluster as a whole.
    Cluster,
}

/// The constants of a `Resource`, for code that is not generic.
#[derive(Clone, Copy)]
pub struct KindInfo {
    pub group: &'static str,
    pub version: &'static str,
    pub api_version: &'static str,
    pub kind: &'static str,
    pub plural: Option<&'static str>,
    pub scope: Option<Scope>,
    /// Every group has this kind under its own apiVersion: Status, DeleteOptions and the like.
    pub in_every_group: bool,
    /// Whether its payloads state the apiVersion and kind. Only a WatchEvent's do not.
    pub is_named: bool,
    /// `None` if every release serves it.
    pub releases: Option<&'static Releases>,
    /// The apiVersion and kind that take its place, with a space between them.
    pub replacement: Option<&'static str>,
}

/// The releases of Kubernetes that have a kind or a field.
pub struct Releases {
    /// A bit for each release, the oldest lowest.
    pub mask: u64,
    /// Such as "Kubernetes 1.26 to 1.30".
    pub text: &'static str,
}

/// What the schema says of a field.
pub struct FieldInfo {
    pub number: u32,
    pub rust_name: &'static str,
    /// For an inline field, which has no JSON name, the protobuf name.
    pub json_name: &'static str,
    pub label: Label,
    pub type_: Type,
    flags: u16,
    /// `None` if it is in every release that has its message.
    pub releases: Option<&'static Releases>,
    pub patching: Option<&'static Patching>,
    #[cfg(any(feature = "ownership", feature = "schemars"))]
    pub merging: &'static Merging,
    #[cfg(feature = "rules")]
    pub rules: &'static rules::FieldRules,
}

/// How a strategic merge patch treats a field, where that is not as a JSON merge patch does.
pub struct Patching {
    pub strategy: Strategy,
    /// The JSON name of the field that identifies an item.
    pub merge_key: Option<&'static str>,
}

/// Go's `patchStrategy`.
#[derive(Clone, Copy, PartialEq, Eq)]
#[allow(dead_code, reason = "which strategies are in use depends on the enabled groups")]
pub enum Strategy {
    /// A list that is merged item by item.
    Merge,
    /// The same, and each item is a union, of which a patch names the members to keep.
    MergeRetainKeys,
    /// A message that is such a union.
    RetainKeys,
    /// A message that is replaced whole.
    Replace,
}

/// What a server-side apply makes of a field. These are the options of `kubewire/options.proto`.
#[cfg(any(feature = "ownership", feature = "schemars"))]
#[allow(dead_code, reason = "each of the two features reads a part")]
pub struct Merging {
    pub list_type: Option<&'static str>,
    pub list_map_keys: &'static [&'static str],
    pub map_type: Option<&'static str>,
    pub default_json: Option<&'static str>,
    pub server_default: Option<&'static str>,
    pub in_thousandths: bool,
}

#[cfg(any(feature = "ownership", feature = "schemars"))]
pub const UNSTATED: Merging = Merging {
    list_type: None,
    list_map_keys: &[],
    map_type: None,
    default_json: None,
    server_default: None,
    in_thousandths: false,
};

/// How many values a field holds.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Label {
    Plain,
    Optional,
    Repeated,
    Mapped,
}

/// The type of a field, or of its items.
#[derive(Clone, Copy)]
#[allow(dead_code, reason = "which types are in use depends on the enabled groups")]
pub enum Type {
    Bool,
    Int32,
    Int64,
    Double,
    String,
    Bytes,
    RawJson,
    Time,
    MicroTime,
    Duration,
    Quantity,
    IntOrString,
    Message(&'static MessageInfo),
}

/// Go's `omitempty` or `omitzero`.
pub const OMIT_EMPTY: u16 = 1;
/// The fields of this field stand in its parent's JSON object.
pub const INLINE: u16 = 1 << 1;
/// A credential, which `Debug` hides.
#[allow(dead_code, reason = "only some groups have credentials")]
pub const SENSITIVE: u16 = 1 << 2;
/// The items of a list kind or a slice type: `[]` when empty, where other lists are `null`.
pub const NEVER_NULL: u16 = 1 << 3;
/// Each item shows its own apiVersion and kind.
pub const TYPED_ITEMS: u16 = 1 << 4;
/// The typed items are of v1's struct, but say that they are v1beta1.
pub const V1BETA1_ITEMS: u16 = 1 << 5;
/// Kubernetes no longer has the field.
pub const REMOVED: u16 = 1 << 6;
/// It is removed, and its struct does not have it: see [`removed`](crate::codec::removed).
pub const HIDDEN: u16 = 1 << 7;
/// `Serialize` writes it even if it was not [given](crate::reflect::given).
pub const WRITTEN_WHEN_EMPTY: u16 = 1 << 8;
/// `Serialize` leaves it out while it is empty, even if it was given.
pub const OMITTED_WHEN_EMPTY: u16 = 1 << 9;
/// It does not count as given when it is read with a value, so clearing it withdraws it.
pub const OMITTED_IF_CLEARED: u16 = 1 << 10;
/// Go always writes it and a server refuses its zero, so a JSON schema can require it.
#[allow(dead_code, reason = "only JSON schemas read it")]
pub const REQUIRED: u16 = 1 << 11;

pub const fn field(
    number: u32,
    rust_name: &'static str,
    json_name: &'static str,
    label: Label,
    type_: Type,
    flags: u16,
) -> FieldInfo {
    FieldInfo {
        number,
        rust_name,
        json_name,
        label,
        type_,
        flags,
        releases: None,
        patching: None,
        #[cfg(any(feature = "ownership", feature = "schemars"))]
        merging: &UNSTATED,
        #[cfg(feature = "rules")]
        rules: &rules::NO_RULES,
    }
}

impl FieldInfo {
    /// Whether kubewire 0.1.0, which had the fields of Kubernetes 1.37, took it for unknown.
    pub fn was_unknown(&self) -> bool {
        self.releases.is_some_and(|releases| releases.mask >> (37 - 24) & 1 == 0)
    }

    pub const fn only_in(self, releases: &'static Releases) -> FieldInfo {
        FieldInfo { releases: Some(releases), ..self }
    }

    pub const fn patched(self, patching: &'static Patching) -> FieldInfo {
        FieldInfo { patching: Some(patching), ..self }
    }

    #[cfg(any(feature = "ownership", feature = "schemars"))]
    pub const fn merged(self, merging: &'static Merging) -> FieldInfo {
        FieldInfo { merging, ..self }
    }

    #[cfg(feature = "rules")]
    pub const fn ruled(self, rules: &'static rules::FieldRules) -> FieldInfo {
        FieldInfo { rules, ..self }
    }

    #[inline]
    pub fn has(&self, flag: u16) -> bool {
        self.flags & flag != 0
    }

    /// Whether it is a list of numbers, several of which may come in one field.
    #[inline]
    pub fn is_packable(&self) -> bool {
        self.label == Label::Repeated
            && matches!(self.type_, Type::Bool | Type::Int32 | Type::Int64)
    }

    /// The message that the field or its items are, if they are one.
    #[inline]
    pub fn message(&self) -> Option<&'static MessageInfo> {
        match self.type_ {
            Type::Message(info) => Some(info),
            _ => None,
        }
    }
}

impl MessageInfo {
    pub fn field_by_number(&self, number: u32) -> Option<&'static FieldInfo> {
        self.fields.iter().find(|field| field.number == number)
    }

    /// The index of the field with this JSON name, or of the inline field that holds it.
    /// The search starts at `expected`, since keys mostly come in the table's order.
    #[inline]
    pub fn index_of(&self, json_name: &[u8], expected: usize) -> Option<usize> {
        let holds = |field: &FieldInfo| {
            if field.has(INLINE) {
                field.message().is_some_and(|inner| inner.has_json_name(json_name))
            } else {
                field.json_name.as_bytes() == json_name
            }
        };
        let (earlier, later) = self.fields.split_at(expected.min(self.fields.len()));
        match later.iter().position(holds) {
            Some(index) => Some(earlier.len() + index),
            None => earlier.iter().position(holds),
        }
    }

    /// The field with this JSON name, which may be in an inline field.
    #[inline]
    pub fn field_named(&self, json_name: &[u8]) -> Option<&'static FieldInfo> {
        let field = &self.fields[self.index_of(json_name, 0)?];
        if field.has(INLINE) { field.message()?.field_named(json_name) } else { Some(field) }
    }

    /// The indexes of the inline fields, which are among those that have no row.
    #[inline]
    pub fn inline_fields(&self) -> impl Iterator<Item = usize> {
        let without_row =
            indexes(bits_of(self.initials, b' ')).take_while(|&it| it < self.fields.len());
        without_row.filter(|&index| self.fields[index].has(INLINE))
    }

    /// A field's key, with its quotes and colon, and then spaces.
    #[inline(always)]
    pub fn json_key(&self, index: usize) -> Option<&'static [u8; KEY_WIDTH]> {
        self.json_keys.as_chunks().0.get(index).filter(|key| key[0] == b'"')
    }

    /// The index of the field whose [key](Self::json_key) starts `json`, from `first` on.
    #[inline(always)]
    pub fn index_of_key(&self, json: &[u8; KEY_WIDTH], first: usize) -> Option<usize> {
        let is_at = |&index: &usize| {
            let row = self.json_keys.as_chunks().0.get(index).zip(self.fields.get(index));
            row.is_some_and(|(row, field)| start_alike(row, json, field.json_name.len() + 3))
        };
        if json[0] != b'"' {
            None
        } else if is_at(&first) {
            Some(first)
        } else {
            indexes(bits_of(self.initials, json[1]) & u64::MAX.unbounded_shl(first as u32))
                .find(is_at)
        }
    }

    fn has_json_name(&self, json_name: &[u8]) -> bool {
        self.index_of(json_name, 0).is_some()
    }

    /// Whether errors in this field's value should name the field.
    pub fn names_in_paths(&self, field: &FieldInfo) -> bool {
        self.form == Form::Object && !field.has(INLINE)
    }
}
