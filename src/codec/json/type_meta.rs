//! Finds what a JSON payload says that it is.

use crate::Str;
use crate::context::Context;
use crate::error::{Result, Segment};
use crate::schema::type_meta::TypeMeta;
use crate::syntax::json::Entries;
use crate::syntax::json::scan::{Scanner, Token};

/// A key that names the payload's type.
#[derive(Clone, Copy)]
pub(crate) enum TypeKey {
    ApiVersion,
    Kind,
}

impl TypeKey {
    /// These two are the only keys that Go matches in any case, with Unicode's folds of K and S.
    pub(crate) fn of(key: &[u8]) -> Option<TypeKey> {
        let fold = |character: char| match character {
            '\u{212a}' => 'k',
            '\u{17f}' => 's',
            other => other.to_ascii_lowercase(),
        };
        [TypeKey::Kind, TypeKey::ApiVersion].into_iter().find(|candidate| {
            let name = candidate.name();
            key == name.as_bytes()
                || str::from_utf8(key)
                    .is_ok_and(|key| key.chars().map(fold).eq(name.chars().map(fold)))
        })
    }

    pub(crate) fn name(self) -> &'static str {
        match self {
            TypeKey::ApiVersion => "apiVersion",
            TypeKey::Kind => "kind",
        }
    }

    pub(crate) fn part_of(self, type_meta: &mut TypeMeta) -> &mut Str {
        match self {
            TypeKey::ApiVersion => &mut type_meta.api_version,
            TypeKey::Kind => &mut type_meta.kind,
        }
    }
}

/// Checks the syntax of a whole object, and gives its apiVersion and kind.
pub(crate) fn probe(input: &[u8], cx: &Context) -> Result<TypeMeta> {
    probe_until(input, cx, |_| false)
}

/// The first apiVersion and kind, reading no further than to them. Later ones would override them.
pub(crate) fn probe_start(input: &[u8], cx: &Context) -> Result<TypeMeta> {
    probe_until(input, cx, |found| !found.api_version.is_empty() && !found.kind.is_empty())
}

fn probe_until(input: &[u8], cx: &Context, is_enough: fn(&TypeMeta) -> bool) -> Result<TypeMeta> {
    let mut scanner = Scanner::new(input);
    let mut type_meta = TypeMeta::default();
    let token = scanner.peek()?;
    if token != Token::Object {
        return Err(token.unexpected("an object").at(scanner.position()));
    }
    let mut entries = Entries::default();
    while let Some(key) = entries.next_key(&mut scanner)? {
        let read = match (TypeKey::of(&key), scanner.peek()?) {
            (Some(type_key), Token::String) => scanner
                .string()
                .map(|text| *type_key.part_of(&mut type_meta) = Str::from_wire(&text)),
            (Some(_), token) if token != Token::Null => {
                Err(token.unexpected("a string").at(scanner.position()))
            }
            _ => scanner.value(cx.limits.depth().saturating_sub(1), &|| cx.too_deep()).map(drop),
        };
        read.map_err(|error| error.within(Segment::Field(Str::from_wire(&key))))?;
        if is_enough(&type_meta) {
            return Ok(type_meta);
        }
    }
    scanner.end()?;
    Ok(type_meta)
}
