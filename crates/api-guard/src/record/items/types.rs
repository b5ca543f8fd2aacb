//! Structs, enums and aliases.

use anyhow::{Result, bail};
use rustdoc_types::{
    Attribute, Enum, GenericParamDefKind, Generics, Id, Item, ItemEnum, Struct, StructKind,
    TypeAlias, VariantKind,
};

use super::Recorder;
use crate::record::syntax::{Scope, each};

/// The public fields of a struct or a variant, each as its name or index and its type.
type Fields = Vec<(String, String)>;

impl Recorder<'_> {
    pub(super) fn same_type(&mut self, scope: &Scope, left: &str, right: &str) {
        self.check(left, scope, &format!("x: &{left}"), &format!("is::<{right}>(x);"));
    }

    pub(super) fn alias(&mut self, path: &str, alias: &TypeAlias) -> Result<()> {
        let (scope, type_) = self.declaration(path, &alias.generics)?;
        let target = self.syntax.type_(&alias.type_)?;
        if scope.parameters().is_empty() {
            self.program.add(path, format!("same!({type_}, {target});"));
        } else {
            self.same_type(&scope, &type_, &target);
        }
        Ok(())
    }

    pub(super) fn struct_(&mut self, path: &str, item: &Item, struct_: &Struct) -> Result<()> {
        let (scope, type_) = self.declaration(path, &struct_.generics)?;
        if self.is_reexport(path, item, &scope)? {
            return Ok(());
        }
        let (fields, is_whole) = match &struct_.kind {
            StructKind::Unit => (Fields::new(), true),
            StructKind::Tuple(ids) => (self.fields(ids.iter().flatten())?, !ids.contains(&None)),
            StructKind::Plain { fields, has_stripped_fields } => {
                (self.fields(fields)?, !has_stripped_fields)
            }
        };
        let has_literals = is_whole && is_exhaustive(item);
        let is_plain = matches!(struct_.kind, StructKind::Plain { .. });
        if has_literals && is_plain && scope.parameters().is_empty() {
            let fields = each(&fields, |(name, type_)| Ok(format!("{name}: {type_}")))?;
            self.program.add(path, format!("fields!({path} {{ {} }});", fields.join(", ")));
            return Ok(());
        }
        let (pattern, checks) = destructure(path, &fields, true);
        let literal = match &struct_.kind {
            _ if !has_literals => String::new(),
            StructKind::Plain { .. } => format!(" let _ = {path} {{ ..x }};"),
            StructKind::Unit => format!(" let _: {type_} = {path};"),
            StructKind::Tuple(_) => {
                let types = each(&fields, |(_, type_)| Ok(type_.clone()))?.join(", ");
                format!(" let _: fn({types}) -> {type_} = {path};")
            }
        };
        let body = format!("let {pattern} = &x;{checks}{literal}");
        self.check(path, &scope, &format!("x: {type_}"), &body);
        Ok(())
    }

    pub(super) fn enum_(&mut self, path: &str, item: &Item, enum_: &Enum) -> Result<()> {
        let (scope, type_) = self.declaration(path, &enum_.generics)?;
        self.is_reexport(path, item, &scope)?;
        let mut arms = String::new();
        for item in enum_.variants.iter().map(|id| self.item(id)).collect::<Vec<_>>() {
            let (Some(name), ItemEnum::Variant(variant)) = (&item.name, &item.inner) else {
                bail!("{item:?} is not a variant");
            };
            let variant_path = format!("{path}::{name}");
            let (fields, is_whole) = match &variant.kind {
                VariantKind::Plain => (Fields::new(), true),
                VariantKind::Tuple(ids) => {
                    (self.fields(ids.iter().flatten())?, !ids.contains(&None))
                }
                VariantKind::Struct { fields, has_stripped_fields } => {
                    (self.fields(fields)?, !has_stripped_fields)
                }
            };
            let is_closed = is_whole && is_exhaustive(item);
            let (mut pattern, checks) = destructure(&variant_path, &fields, !is_closed);
            if is_closed && variant.kind == VariantKind::Plain {
                pattern.clone_from(&variant_path);
            }
            arms += &format!(" {pattern} => {{{checks} }}");
            // An alias of the enum would not allow this.
            self.program.add(path, format!("use {variant_path} as _;"));
        }
        if enum_.has_stripped_variants || !is_exhaustive(item) {
            arms += " _ => {}";
        }
        let value = if enum_.variants.is_empty() { "*x" } else { "x" };
        self.check(path, &scope, &format!("x: &{type_}"), &format!("match {value} {{{arms} }}"));
        Ok(())
    }

    /// The scope of a type, and the type with its parameters. It records their defaults.
    fn declaration(&mut self, path: &str, generics: &Generics) -> Result<(Scope, String)> {
        let scope = self.syntax.extend(Scope::default(), generics)?;
        let mut required = scope.clone();
        let mut arguments = Vec::new();
        for parameter in &generics.params {
            arguments.push(match &parameter.kind {
                GenericParamDefKind::Type { default: Some(default), .. } => {
                    required.types.retain(|name| *name != parameter.name);
                    required
                        .predicates
                        .retain(|text| !text.starts_with(&format!("{}:", parameter.name)));
                    self.syntax.type_(default)?
                }
                _ => parameter.name.clone(),
            });
        }
        if required.types != scope.types {
            let short = format!("{path}{}", required.arguments());
            self.same_type(&required, &short, &format!("{path}<{}>", arguments.join(", ")));
        }
        let type_ = format!("{path}{}", scope.arguments());
        Ok((scope, type_))
    }

    /// Whether `path` is a second path of the type. If so, it records that they are the same.
    fn is_reexport(&mut self, path: &str, item: &Item, scope: &Scope) -> Result<bool> {
        let (first, arguments) =
            (self.syntax.paths.of(self.syntax.krate, item.id)?, scope.arguments());
        if first != path {
            self.same_type(scope, &format!("{path}{arguments}"), &format!("{first}{arguments}"));
        }
        Ok(first != path)
    }

    fn fields<'i>(&self, ids: impl IntoIterator<Item = &'i Id>) -> Result<Fields> {
        let fields = ids.into_iter().map(|id| match self.item(id) {
            Item { name: Some(name), inner: ItemEnum::StructField(type_), .. } => {
                Ok((name.clone(), self.syntax.type_(type_)?))
            }
            other => bail!("{other:?} is not a field"),
        });
        fields.collect()
    }
}

fn is_exhaustive(item: &Item) -> bool {
    !item.attrs.contains(&Attribute::NonExhaustive)
}

/// A pattern that binds each field, and the statements that check their types.
fn destructure(path: &str, fields: &Fields, is_open: bool) -> (String, String) {
    let mut bindings: Vec<_> = fields.iter().map(|(name, _)| format!("{name}: _{name}")).collect();
    bindings.extend(is_open.then(|| "..".to_owned()));
    let checks = fields.iter().map(|(name, type_)| format!(" is::<{type_}>(_{name});"));
    (format!("{path} {{ {} }}", bindings.join(", ")), checks.collect())
}
