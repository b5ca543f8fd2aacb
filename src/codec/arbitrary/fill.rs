//! Fills any message. Input that has run out reads as zeros, and zeros set nothing.

use ::arbitrary::{Error, Result, Unstructured};

use super::{hints, scalars};
use crate::context::Context;
use crate::reflect::json_form::Shown;
use crate::reflect::{AnyMessage, AnyOption, Mut, Ref, json_form};
use crate::schema::rules::Constant;
use crate::schema::{FieldInfo, Form, Label, REMOVED};
use crate::{IntOrString, Limits, Str};

const MOST_VALUES: usize = 1000;
/// Deeper than any type but a CRD's schema, which has no end.
const MOST_LEVELS: usize = 16;

/// `releases` is a mask: each field that is set is in one of them.
pub(crate) fn fill(
    message: &mut dyn AnyMessage,
    u: &mut Unstructured<'_>,
    releases: u64,
) -> Result<()> {
    let (cx, known, used) = (unlimited(), Known::default(), Vec::new());
    Filler { u, cx, releases, known, used, values_left: MOST_VALUES, depth: 0 }.message(message)
}

pub(crate) fn unlimited() -> Context {
    let mut cx = Context::default();
    cx.limits = Limits::new().with_memory(usize::MAX);
    cx.begin(&[]).expect("no input is within any limit");
    cx
}

pub(crate) fn is_in(releases: u64, field: &FieldInfo) -> bool {
    !field.has(REMOVED) && field.releases.is_none_or(|it| it.mask & releases != 0)
}

/// What real objects have in the field at hand, or as its keys.
#[derive(Clone, Copy, Default)]
struct Known {
    name: &'static str,
    values: (&'static [Constant], &'static [&'static str]),
    keys: (&'static [Constant], &'static [&'static str]),
}

struct Filler<'u, 'a> {
    u: &'u mut Unstructured<'a>,
    cx: Context,
    releases: u64,
    known: Known,
    /// The texts so far, with their fields. They come again, so that one field can name another.
    used: Vec<(&'static str, Str)>,
    values_left: usize,
    depth: usize,
}

impl Filler<'_, '_> {
    fn message(&mut self, message: &mut dyn AnyMessage) -> Result<()> {
        match message.info().form {
            Form::Object if self.depth == MOST_LEVELS => {}
            Form::Object => {
                self.depth += 1;
                self.some_fields(message)?;
                self.depth -= 1;
            }
            Form::Transparent(index) => {
                json_form::mark_as_json(message);
                self.value(message.field_mut(index))?;
            }
            Form::SchemaOrList => {
                let index = self.u.choose_index(2)?;
                self.value(message.field_mut(index))?;
            }
            Form::SchemaOrBool => {
                let has_schema = self.u.arbitrary()?;
                if has_schema {
                    self.value(message.field_mut(1))?;
                }
                if let Mut::Bool(allows) = message.field_mut(0) {
                    *allows = has_schema || self.u.arbitrary()?;
                }
            }
            Form::GroupVersion => {
                let text = self.u.choose(&["", "v1", "apps/v1", "example.com/v2beta1"])?;
                json_form::set_group_version(message, text).map_err(unusable)?;
            }
        }
        Ok(())
    }

    fn some_fields(&mut self, message: &mut dyn AnyMessage) -> Result<()> {
        let (fields, hints) = (message.info().fields, hints::of(message.info().name));
        if fields.is_empty() {
            return Ok(());
        }
        let chosen = self.subset(fields.len())?;
        // Starting anywhere gives the last fields their turn before the input runs out.
        let first = self.u.choose_index(fields.len())?;
        for index in (first..fields.len()).chain(0..first) {
            let field = &fields[index];
            // Else a Job's containers, five levels down, would be rare.
            let is_part_of_parent = field.label == Label::Plain && field.message().is_some();
            let is_chosen = is_part_of_parent || chosen >> index & 1 == 1;
            if is_chosen && self.values_left > 0 && is_in(self.releases, field) {
                let (hint, rules) = (hints.find(field), field.rules);
                let known = Known {
                    name: field.json_name,
                    values: (rules.values, hint.texts_or(rules)),
                    keys: (rules.keys, hint.keys_or(rules)),
                };
                let outer = std::mem::replace(&mut self.known, known);
                self.value(message.field_mut(index))?;
                self.known = outer;
            }
        }
        Ok(())
    }

    /// A bit for each of `len` fields: a half of them, a quarter, or all.
    fn subset(&mut self, len: usize) -> Result<u64> {
        let all = u64::MAX >> (64 - len);
        Ok(match self.u.int_in_range(0..=7)? {
            0..=3 => self.u.int_in_range(0..=all)?,
            4..=6 => self.u.int_in_range(0..=all)? & self.u.int_in_range(0..=all)?,
            _ => all,
        })
    }

    fn value(&mut self, target: Mut<'_>) -> Result<()> {
        self.values_left = self.values_left.saturating_sub(1);
        let u = &mut *self.u;
        match target {
            Mut::Bool(target) => *target = u.arbitrary()?,
            Mut::Int32(target) => *target = scalars::int32(u)?,
            Mut::Int64(target) => *target = scalars::int64(u)?,
            Mut::Double(target) => *target = scalars::double(u)?,
            Mut::Bytes(target) => *target = scalars::bytes(u)?,
            Mut::String(target) => *target = self.text(self.known.values)?,
            Mut::RawJson(target) => *target = u.arbitrary()?,
            Mut::Time(target) => *target = u.arbitrary()?,
            Mut::MicroTime(target) => *target = u.arbitrary()?,
            Mut::Duration(target) => *target = u.arbitrary()?,
            Mut::Quantity(target) => *target = u.arbitrary()?,
            Mut::IntOrString(target) if u.arbitrary()? => {
                *target = IntOrString::String(self.text(self.known.values)?);
            }
            Mut::IntOrString(target) => *target = IntOrString::Int(scalars::int32(self.u)?),
            Mut::Message(message) => self.message(message)?,
            Mut::Optional(option) => self.option(option)?,
            Mut::List(list) => {
                for index in 0..self.length()? {
                    let item = list.item_mut(index, &mut self.cx).map_err(unusable)?;
                    self.value(item)?;
                }
            }
            Mut::Map(map) => {
                for _ in 0..self.length()? {
                    let key = self.text(self.known.keys)?;
                    let value = map.insert(key, &mut self.cx).map_err(unusable)?;
                    self.value(value)?;
                }
            }
        }
        Ok(())
    }

    fn text(&mut self, (constants, texts): (&[Constant], &[&str])) -> Result<Str> {
        let alike = self.used.iter().filter(|(name, _)| *name == self.known.name);
        let text: Str = match self.u.int_in_range(0..=7)? {
            6 | 7 if !texts.is_empty() => (*self.u.choose(texts)?).into(),
            4..=7 if !constants.is_empty() => self.u.choose(constants)?.0.into(),
            4 | 5 if !texts.is_empty() => (*self.u.choose(texts)?).into(),
            2 if !self.used.is_empty() => return Ok(self.u.choose(&self.used)?.1.clone()),
            3 | 4 if alike.clone().next().is_some() => {
                return Ok(self.u.choose(&Vec::from_iter(alike))?.1.clone());
            }
            _ => self.u.arbitrary()?,
        };
        self.used.push((self.known.name, text.clone()));
        Ok(text)
    }

    fn option(&mut self, option: &mut dyn AnyOption) -> Result<()> {
        let content = option.fill(&mut self.cx).map_err(unusable)?;
        self.value(content)?;
        // JSON cannot tell this from `None`.
        let is_null = match option.get_mut() {
            Some(Mut::Time(time)) => time.is_zero(),
            Some(Mut::MicroTime(time)) => time.is_zero(),
            Some(Mut::Message(message)) => shows_as_null(message),
            _ => false,
        };
        if is_null {
            option.clear();
        }
        Ok(())
    }

    fn length(&mut self) -> Result<usize> {
        Ok(scalars::length(self.u)?.min(self.values_left))
    }
}

fn shows_as_null(message: &dyn AnyMessage) -> bool {
    match json_form::shown(message) {
        Shown::Field(_, Ref::RawJson(json)) => json.is_empty(),
        Shown::Field(field, value) => json_form::is_null(field, value),
        Shown::Object | Shown::Text(_) => false,
    }
}

pub(super) fn unusable(_: crate::Error) -> Error {
    Error::IncorrectFormat
}
