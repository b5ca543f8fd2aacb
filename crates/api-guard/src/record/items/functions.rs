//! Functions, methods and constants.

use anyhow::{Context, Result};
use rustdoc_types::{Function, GenericParamDefKind, Id, ItemEnum, Type};

use super::Recorder;
use crate::record::syntax::{Scope, Syntax, enclosed};

impl Recorder<'_> {
    /// The functions and constants of an impl block or a trait, which are under `<owner>::`.
    pub(super) fn members(
        &mut self,
        syntax: Syntax<'_>,
        scope: &Scope,
        owner: &str,
        ids: &[Id],
    ) -> Result<()> {
        for id in ids {
            let item = self.item(id);
            let path = format!("<{owner}>::{}", item.name.as_deref().unwrap_or_default());
            match &item.inner {
                ItemEnum::Function(function) => {
                    self.function(syntax, scope.clone(), &path, function)
                }
                ItemEnum::AssocConst { type_, .. } => self.constant(syntax, scope, &path, type_),
                _ => Ok(()),
            }
            .with_context(|| path.clone())?;
        }
        Ok(())
    }

    pub(super) fn constant(
        &mut self,
        syntax: Syntax<'_>,
        scope: &Scope,
        path: &str,
        type_: &Type,
    ) -> Result<()> {
        let type_ = Syntax { elided: "'static", ..syntax }.type_(type_)?;
        self.check(path, scope, "", &format!("is::<{type_}>(&const {{ {path} }});"));
        Ok(())
    }

    /// A function with the released signature that calls today's. So today's may ask for less.
    pub(super) fn function(
        &mut self,
        syntax: Syntax<'_>,
        outer: Scope,
        path: &str,
        Function { sig, generics, header, .. }: &Function,
    ) -> Result<()> {
        let mut scope = syntax.extend(outer, generics)?;
        // A receiver lends its lifetime to the result. As a plain argument it has to say so.
        let borrows_self = matches!(
            sig.inputs.first(),
            Some((name, Type::BorrowedRef { lifetime: None, .. })) if name == "self"
        );
        let lent = if borrows_self { Syntax { elided: "'this", ..syntax } } else { syntax };
        scope.lifetimes.extend(borrows_self.then(|| "'this".to_owned()));

        let (mut names, mut inputs) = (Vec::new(), Vec::new());
        for (index, (name, type_)) in sig.inputs.iter().enumerate() {
            let type_ = match type_ {
                Type::BorrowedRef { .. } if name == "self" => lent.type_(type_)?,
                _ => syntax.type_(type_)?,
            };
            inputs.push(format!("a{index}: {type_}"));
            names.push(format!("a{index}"));
        }
        let explicit = generics.params.iter().filter_map(|parameter| match parameter.kind {
            GenericParamDefKind::Lifetime { .. }
            | GenericParamDefKind::Type { is_synthetic: true, .. } => None,
            _ => Some(parameter.name.clone()),
        });
        let turbofish = enclosed("::<", &explicit.collect::<Vec<_>>(), ">");
        let (inputs, call) =
            (inputs.join(", "), format!("{path}{turbofish}({})", names.join(", ")));

        let output = sig.output.as_ref().map_or(Ok("()".to_owned()), |type_| lent.type_(type_))?;
        let (qualifier, wait) = match header {
            _ if header.is_async => ("async ", ".await"),
            _ if header.is_const => ("const ", ""),
            _ => ("", ""),
        };
        // Inside an array, another type cannot be coerced to the released one.
        let wrapper = format!(
            "{qualifier}fn f{}({inputs}) -> [{output}; 1]{} {{ let r = [{call}{wait}]; r }}",
            scope.parameters(),
            scope.where_clause(),
        );
        self.program.add_scoped(path, &wrapper);

        // No signature says so, but programs spawn these futures and streams.
        if header.is_async || output.contains("impl ") {
            let mut unknown = scope.types.clone();
            for (_, input) in &sig.inputs {
                if let Type::BorrowedRef { type_, .. } = input
                    && let Type::QualifiedPath { .. } = **type_
                {
                    unknown.push(syntax.type_(type_)?);
                }
            }
            scope.predicates.extend(unknown.iter().map(|name| format!("{name}: Send + Sync")));
            self.check(path, &scope, &inputs, &format!("is_send({call});"));
        }
        Ok(())
    }
}
