//! Traits and impl blocks.

use anyhow::{Result, ensure};
use rustdoc_types::{GenericBound, Impl, ItemEnum, Path, Trait, Type};

use super::{Recorder, unless_hidden};
use crate::record::syntax::{Scope, Syntax};

/// No program on stable Rust can rely on these.
const UNUSABLE: [&str; 5] =
    ["Drop", "Freeze", "StructuralPartialEq", "TrivialClone", "UnsafeUnpin"];

impl Recorder<'_> {
    pub(super) fn trait_(&mut self, path: &str, trait_: &Trait) -> Result<()> {
        ensure!(self.is_sealed(trait_)?, "cannot record a trait that dependents can implement");
        let syntax = Syntax { self_type: "This", ..self.syntax };
        let mut scope = syntax.extend(Scope::default(), &trait_.generics)?;
        let bound = format!("{path}{}", scope.arguments());
        if trait_.is_dyn_compatible && !self.has_associated_types(trait_) {
            self.check(path, &scope, &format!("_: &dyn {bound}"), "");
        }
        scope.types.push("This".to_owned());
        scope.predicates.push(format!("This: {bound}"));

        self.program.add(path, format!("use {path} as _;"));
        self.members(syntax, &scope, &format!("This as {bound}"), &trait_.items)?;
        let mut promises = vec![("This".to_owned(), &trait_.bounds)];
        for item in trait_.items.iter().map(|id| self.item(id)) {
            if let (Some(name), ItemEnum::AssocType { bounds, .. }) = (&item.name, &item.inner) {
                promises.push((format!("<This as {bound}>::{name}"), bounds));
            }
        }
        for (type_, bounds) in promises {
            let mut public = Vec::new();
            for bound in bounds {
                public.extend(unless_hidden(syntax.bound(bound))?);
            }
            if !public.is_empty() {
                self.implements(path, &scope, &type_, &public.join(" + "));
            }
        }
        Ok(())
    }

    /// Whether a supertrait, however distant, is one that dependents cannot name.
    fn is_sealed(&self, trait_: &Trait) -> Result<bool> {
        for bound in &trait_.bounds {
            let GenericBound::TraitBound { trait_: parent, .. } = bound else { continue };
            if unless_hidden(self.syntax.bound(bound))?.is_none() {
                return Ok(true);
            }
            let parent = self.syntax.krate.index.get(&parent.id).filter(|item| item.crate_id == 0);
            if let Some(ItemEnum::Trait(parent)) = parent.map(|item| &item.inner)
                && self.is_sealed(parent)?
            {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn has_associated_types(&self, trait_: &Trait) -> bool {
        trait_.items.iter().any(|id| matches!(self.item(id).inner, ItemEnum::AssocType { .. }))
    }

    pub(super) fn impl_block(&mut self, block: &Impl) -> Result<()> {
        // rustdoc repeats a blanket impl for each type that it covers.
        if block.is_negative || block.blanket_impl.is_some() {
            return Ok(());
        }
        let syntax = Syntax { elided: "'any", ..self.syntax };
        let Some(type_) = unless_hidden(syntax.type_(&block.for_))? else { return Ok(()) };
        let syntax = Syntax { self_type: &type_, ..syntax };
        match &block.trait_ {
            Some(trait_) => unless_hidden(self.trait_impl(syntax, block, trait_)).map(drop),
            None => {
                let mut scope = syntax.extend(Scope::default(), &block.generics)?;
                scope.lifetimes.extend(type_.contains("'any").then(|| "'any".to_owned()));
                self.members(Syntax { elided: "'_", ..syntax }, &scope, &type_, &block.items)
            }
        }
    }

    fn trait_impl(&mut self, syntax: Syntax<'_>, block: &Impl, trait_: &Path) -> Result<()> {
        if UNUSABLE.iter().any(|name| trait_.path.rsplit("::").next() == Some(name)) {
            return Ok(());
        }
        let mut bindings = Vec::new();
        for item in block.items.iter().filter_map(|id| syntax.krate.index.get(id)) {
            if let (Some(name), ItemEnum::AssocType { type_: Some(type_), .. }) =
                (&item.name, &item.inner)
            {
                bindings.push(format!("{name} = {}", syntax.type_(type_)?));
            }
        }
        let (type_, bound) = (syntax.self_type, syntax.path(trait_, &bindings)?);
        let mut scope = syntax.extend(Scope::default(), &block.generics)?;
        scope
            .lifetimes
            .extend(format!("{type_}{bound}").contains("'any").then(|| "'any".to_owned()));
        // An auto trait's impl does not repeat the bounds that the type itself has.
        if let (true, Type::ResolvedPath(path)) = (block.is_synthetic, &block.for_)
            && let ItemEnum::Struct(struct_) = &self.item(&path.id).inner
        {
            scope.predicates.extend(syntax.extend(Scope::default(), &struct_.generics)?.predicates);
        }

        let is_generic = !(scope.types.is_empty() && scope.constants.is_empty());
        if is_generic || type_.contains('\'') || !scope.predicates.is_empty() {
            self.implements(type_, &scope, type_, &bound);
        } else if scope.lifetimes.is_empty() {
            self.program.add_impl(type_.to_owned(), bound);
        } else {
            self.program.add_impl(type_.to_owned(), format!("for{} {bound}", scope.parameters()));
        }
        Ok(())
    }

    /// The compiler accepts an impl only for a type that has the trait's supertraits.
    fn implements(&mut self, subject: &str, scope: &Scope, type_: &str, bounds: &str) {
        let mut scope = scope.clone();
        // What the references in an impl's header imply, a trait has to state.
        for lifetime in &scope.lifetimes {
            if type_.contains(lifetime) || bounds.contains(&format!("&{lifetime}")) {
                scope
                    .predicates
                    .extend(scope.types.iter().map(|name| format!("{name}: {lifetime}")));
            }
        }
        let (parameters, arguments) = (scope.parameters(), scope.arguments());
        let clause = scope.where_clause();
        self.program.add_scoped(
            subject,
            &format!(
                "trait Has{parameters}: {bounds}{clause} {{}} \
                 impl{parameters} Has{arguments} for {type_}{clause} {{}}"
            ),
        );
    }
}
