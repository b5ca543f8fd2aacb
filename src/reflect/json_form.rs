//! Which of a message's fields JSON shows, and in what form. Every JSON-shaped format asks here.

use super::{AnyMessage, Mut, Ref, indexes};
use crate::Str;
use crate::context::Context;
use crate::error::{Error, Result};
use crate::schema::{FieldInfo, Form, INLINE, Label, NEVER_NULL};
use crate::syntax::json::scan::Token;

/// What stands for a message in JSON.
pub(crate) enum Shown<'a> {
    Object,
    Field(&'static FieldInfo, Ref<'a>),
    Text(Str),
}

#[inline]
pub(crate) fn shown(message: &dyn AnyMessage) -> Shown<'_> {
    let info = message.info();
    let second_is_set = || message.set_fields() & 0b10 != 0;
    let index = match info.form {
        Form::Object => return Shown::Object,
        Form::Transparent(index) => index,
        Form::SchemaOrBool | Form::SchemaOrList => usize::from(second_is_set()),
        Form::GroupVersion => return Shown::Text(join_group_version(message)),
    };
    Shown::Field(&info.fields[index], message.field(index))
}

/// Visits the members of a message's JSON object in order, those of inline fields among them.
/// `unknown` gets each part's unknown members, as `UnknownFields` stores them.
pub(crate) fn for_each_member<'a, E>(
    message: &'a dyn AnyMessage,
    known: &mut impl FnMut(&'static FieldInfo, Ref<'a>) -> Result<(), E>,
    unknown: &mut impl FnMut(&'a [u8]),
) -> Result<(), E> {
    let info = message.info();
    for index in indexes(message.set_fields() | info.always_shown) {
        let field = &info.fields[index];
        match message.field(index) {
            Ref::Message(inner) if field.has(INLINE) => for_each_member(inner, known, unknown)?,
            value => known(field, value)?,
        }
    }
    let members = message.unknown().json();
    if !members.is_empty() {
        unknown(members);
    }
    Ok(())
}

/// Whether a shown field is `null`: an empty collection is, as it is nil after protobuf.
#[inline]
pub(crate) fn is_null(field: &FieldInfo, value: Ref<'_>) -> bool {
    match value {
        Ref::List(list) => list.len() == 0 && !field.has(NEVER_NULL),
        Ref::Map(map) => map.len() == 0,
        Ref::Bytes(bytes) => bytes.is_empty() && field.label == Label::Plain,
        Ref::Absent => true,
        _ => false,
    }
}

/// Where a JSON value goes in one of the CRD schema unions. `None` means that Go ignores it.
pub(crate) fn union_target<'a>(
    message: &'a mut dyn AnyMessage,
    token: Token,
    cx: &mut Context,
) -> Result<Option<Mut<'a>>> {
    message.reset();
    let index = match (message.info().form, token) {
        (Form::SchemaOrBool, Token::Bool) => 0,
        (Form::SchemaOrBool, Token::Object) => {
            if let Mut::Bool(allows) = message.field_mut(0) {
                *allows = true;
            }
            1
        }
        (Form::SchemaOrBool, _) => return Err(token.unexpected("a boolean or a schema")),
        (_, Token::Object) => 0,
        (_, Token::Array) => 1,
        _ => return Ok(None),
    };
    message.unknown_mut().give(1 << index);
    match message.field_mut(index) {
        Mut::Optional(schema) => schema.fill(cx).map(Some),
        other => Ok(Some(other)),
    }
}

/// The message that has the field with this JSON name, looking into inline fields, and the field's
/// index there. `index` is from `index_of`.
#[inline]
pub(crate) fn owner_mut<'a>(
    mut message: &'a mut dyn AnyMessage,
    mut index: usize,
    json_name: &[u8],
) -> (&'a mut dyn AnyMessage, usize, &'static FieldInfo) {
    loop {
        let field = &message.info().fields[index];
        let inner = field.message().filter(|_| field.has(INLINE));
        let Some(inner_index) = inner.and_then(|inner| inner.index_of(json_name, 0)) else {
            return (message, index, field);
        };
        let Mut::Message(inner) = message.field_mut(index) else {
            unreachable!("an inline field is a plain message")
        };
        (message, index) = (inner, inner_index);
    }
}

/// A `runtime.Unknown` names the format of its bytes, which are about to be JSON.
#[inline]
pub(crate) fn mark_as_json(message: &mut dyn AnyMessage) {
    const CONTENT_TYPE: &[u8] = b"contentType";
    if message.info().form == Form::ENVELOPE
        && let Some(index) = message.info().index_of(CONTENT_TYPE, 0)
    {
        message.reset();
        if let Mut::String(content_type) = message.field_mut(index) {
            *content_type = "application/json".into();
        }
    }
}

fn join_group_version(message: &dyn AnyMessage) -> Str {
    match (message.field(0), message.field(1)) {
        (Ref::String(group), Ref::String(version)) if !group.is_empty() => {
            format!("{group}/{version}").into()
        }
        (_, Ref::String(version)) => version.clone(),
        _ => Str::new(),
    }
}

pub(crate) fn set_group_version(message: &mut dyn AnyMessage, text: &str) -> Result<()> {
    let (group, version) = crate::schema::type_meta::split_api_version(text)
        .ok_or_else(|| Error::invalid_value("a group and version have at most one `/`"))?;
    for (index, part) in [group, version].into_iter().enumerate() {
        if let Mut::String(target) = message.field_mut(index) {
            *target = part.into();
        }
    }
    Ok(())
}
