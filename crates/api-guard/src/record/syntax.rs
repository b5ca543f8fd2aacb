//! rustdoc's types, bounds and generics as Rust source.

use anyhow::{Result, bail};
use rustdoc_types::{
    AssocItemConstraintKind, Crate, GenericArg, GenericArgs, GenericBound, GenericParamDef,
    GenericParamDefKind, Generics, Path, PreciseCapturingArg, Term, TraitBoundModifier, Type,
    WherePredicate,
};

use super::paths::Paths;

#[derive(Clone, Copy)]
pub struct Syntax<'a> {
    pub krate: &'a Crate,
    pub paths: &'a Paths,
    /// What stands for `Self`.
    pub self_type: &'a str,
    /// What stands for an elided lifetime.
    pub elided: &'a str,
}

/// The generic parameters that are in scope, with all their bounds as predicates.
#[derive(Clone, Default)]
pub struct Scope {
    pub lifetimes: Vec<String>,
    pub types: Vec<String>,
    /// Each as its name and its type.
    pub constants: Vec<(String, String)>,
    pub predicates: Vec<String>,
}

impl Scope {
    /// As they are declared: `<'a, T, const N: usize>`.
    pub fn parameters(&self) -> String {
        let constants = self.constants.iter().map(|(name, type_)| format!("const {name}: {type_}"));
        angled(self.lifetimes.iter().chain(&self.types).cloned().chain(constants))
    }

    /// As they are passed on: `<'a, T, N>`.
    pub fn arguments(&self) -> String {
        let constants = self.constants.iter().map(|(name, _)| name);
        angled(self.lifetimes.iter().chain(&self.types).chain(constants).cloned())
    }

    pub fn where_clause(&self) -> String {
        enclosed(" where ", &self.predicates, "")
    }
}

fn angled(items: impl Iterator<Item = String>) -> String {
    enclosed("<", &items.collect::<Vec<_>>(), ">")
}

/// A list with commas, or nothing at all if it is empty.
pub fn enclosed(open: &str, items: &[String], close: &str) -> String {
    if items.is_empty() { String::new() } else { format!("{open}{}{close}", items.join(", ")) }
}

pub fn each<'a, T: 'a>(
    items: impl IntoIterator<Item = &'a T>,
    print: impl Fn(&'a T) -> Result<String>,
) -> Result<Vec<String>> {
    items.into_iter().map(print).collect()
}

fn binder(lifetimes: &[GenericParamDef]) -> String {
    let names: Vec<String> = lifetimes.iter().map(|lifetime| lifetime.name.clone()).collect();
    enclosed("for<", &names, "> ")
}

impl Syntax<'_> {
    pub fn type_(self, type_: &Type) -> Result<String> {
        Ok(match type_ {
            Type::ResolvedPath(path) => self.path(path, &[])?,
            Type::Generic(name) if name == "Self" => self.self_type.to_owned(),
            Type::Generic(name) | Type::Primitive(name) => name.clone(),
            Type::Tuple(types) => match &each(types, |type_| self.type_(type_))?[..] {
                [only] => format!("({only},)"),
                types => format!("({})", types.join(", ")),
            },
            Type::Slice(item) => format!("[{}]", self.type_(item)?),
            Type::Array { type_, len } => format!("[{}; {len}]", self.type_(type_)?),
            Type::ImplTrait(bounds) => format!("impl {}", self.bounds(bounds)?),
            Type::DynTrait(object) => {
                let mut bounds = each(&object.traits, |bound| {
                    Ok(binder(&bound.generic_params) + &self.path(&bound.trait_, &[])?)
                })?;
                bounds.extend(object.lifetime.as_deref().map(|name| self.lifetime(name)));
                format!("(dyn {})", bounds.join(" + "))
            }
            Type::BorrowedRef { lifetime, is_mutable, type_ } => {
                let lifetime = self.lifetime(lifetime.as_deref().unwrap_or("'_"));
                let mutability = if *is_mutable { "mut " } else { "" };
                let target = match self.type_(type_)? {
                    text if matches!(**type_, Type::ImplTrait(_)) => format!("({text})"),
                    text => text,
                };
                format!("&{lifetime} {mutability}{target}").replace("&'_ ", "&")
            }
            Type::QualifiedPath { name, args: None, self_type, trait_ } => {
                // For the short form, `T::Item`, rustdoc leaves out the trait's arguments.
                match trait_.as_ref().filter(|trait_| !trait_.path.is_empty()) {
                    Some(trait_) => {
                        format!(
                            "<{} as {}>::{name}",
                            self.type_(self_type)?,
                            self.path(trait_, &[])?
                        )
                    }
                    None => format!("{}::{name}", self.type_(self_type)?),
                }
            }
            _ => bail!("cannot record the type {type_:?}"),
        })
    }

    fn lifetime(self, name: &str) -> String {
        if name == "'_" { self.elided } else { name }.to_owned()
    }

    /// A type or a trait with its arguments, and then `bindings`, such as `Item = u8`.
    pub fn path(self, path: &Path, bindings: &[String]) -> Result<String> {
        let name = self.paths.of(self.krate, path.id)?;
        let mut list = Vec::new();
        match path.args.as_deref() {
            None => {}
            Some(GenericArgs::AngleBracketed { args, constraints }) => {
                list = each(args, |argument| match argument {
                    GenericArg::Lifetime(name) => Ok(self.lifetime(name)),
                    GenericArg::Type(type_) => self.type_(type_),
                    GenericArg::Const(constant) => Ok(constant.expr.clone()),
                    GenericArg::Infer => bail!("cannot record an inferred argument"),
                })?;
                list.extend(each(constraints, |constraint| match &constraint.binding {
                    AssocItemConstraintKind::Equality(Term::Type(type_)) => {
                        Ok(format!("{} = {}", constraint.name, self.type_(type_)?))
                    }
                    AssocItemConstraintKind::Constraint(bounds) => {
                        Ok(format!("{}: {}", constraint.name, self.bounds(bounds)?))
                    }
                    other => bail!("cannot record {other:?}"),
                })?);
            }
            Some(GenericArgs::Parenthesized { inputs, output }) => {
                // A closure's elided lifetimes are its own.
                let inner = Syntax { elided: "'_", ..self };
                let inputs = each(inputs, |type_| inner.type_(type_))?.join(", ");
                let output = each(output, |type_| inner.type_(type_))?;
                return Ok(format!("{name}({inputs}){}", enclosed(" -> ", &output, "")));
            }
            Some(other) => bail!("cannot record {other:?}"),
        }
        Ok(name + &angled(list.into_iter().chain(bindings.iter().cloned())))
    }

    pub fn bound(self, bound: &GenericBound) -> Result<String> {
        Ok(match bound {
            GenericBound::TraitBound { trait_, generic_params, modifier } => {
                let maybe = if *modifier == TraitBoundModifier::Maybe { "?" } else { "" };
                format!("{}{maybe}{}", binder(generic_params), self.path(trait_, &[])?)
            }
            GenericBound::Outlives(name) => self.lifetime(name),
            GenericBound::Use(captured) => {
                let names = each(captured, |captured| match captured {
                    PreciseCapturingArg::Lifetime(name) => Ok(self.lifetime(name)),
                    PreciseCapturingArg::Param(name) => Ok(name.clone()),
                })?;
                format!("use<{}>", names.join(", "))
            }
        })
    }

    fn bounds(self, bounds: &[GenericBound]) -> Result<String> {
        Ok(each(bounds, |bound| self.bound(bound))?.join(" + "))
    }

    /// `scope` with `generics` added to it.
    pub fn extend(self, mut scope: Scope, generics: &Generics) -> Result<Scope> {
        let mut predicates = Vec::new();
        for GenericParamDef { name, kind } in &generics.params {
            match kind {
                GenericParamDefKind::Lifetime { outlives } => {
                    scope.lifetimes.push(name.clone());
                    predicates.push((name.clone(), outlives.join(" + ")));
                }
                // It stands for an `impl Trait` among the arguments, which is written there.
                GenericParamDefKind::Type { is_synthetic: true, .. } => {}
                GenericParamDefKind::Type { bounds, .. } => {
                    scope.types.push(name.clone());
                    predicates.push((name.clone(), self.bounds(bounds)?));
                }
                GenericParamDefKind::Const { type_, .. } => {
                    scope.constants.push((name.clone(), self.type_(type_)?));
                }
            }
        }
        for predicate in &generics.where_predicates {
            predicates.push(match predicate {
                WherePredicate::BoundPredicate { type_, bounds, generic_params } => {
                    (binder(generic_params) + &self.type_(type_)?, self.bounds(bounds)?)
                }
                WherePredicate::LifetimePredicate { lifetime, outlives } => {
                    (lifetime.clone(), outlives.join(" + "))
                }
                WherePredicate::EqPredicate { .. } => bail!("cannot record {predicate:?}"),
            });
        }
        predicates.retain(|(_, bounds)| !bounds.is_empty());
        scope
            .predicates
            .extend(predicates.iter().map(|(left, bounds)| format!("{left}: {bounds}")));
        Ok(scope)
    }
}
