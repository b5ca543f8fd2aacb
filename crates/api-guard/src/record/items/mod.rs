//! For each public item, code that relies on all that a dependent may.

mod functions;
mod traits;
mod types;

use anyhow::{Context, Result, bail};
use rustdoc_types::{Crate, Id, Item, ItemEnum, ItemKind};

use super::paths::{Export, Hidden, Paths};
use super::program::Program;
use super::syntax::{Scope, Syntax};

struct Recorder<'a> {
    syntax: Syntax<'a>,
    program: Program,
}

pub fn uses(krate: &Crate, paths: &Paths, exports: &[Export]) -> Result<Program> {
    let syntax = Syntax { krate, paths, self_type: "Self", elided: "'_" };
    let mut recorder = Recorder { syntax, program: Program::default() };
    for export in exports.iter().filter(|export| export.id != krate.root) {
        recorder.export(export).with_context(|| export.path.clone())?;
    }
    for item in krate.index.values().filter(|item| item.crate_id == 0) {
        if let ItemEnum::Impl(block) = &item.inner {
            recorder.impl_block(block).with_context(|| format!("the impl at {:?}", item.span))?;
        }
    }
    Ok(recorder.program)
}

/// `None` in place of the error for what is not API.
fn unless_hidden<T>(result: Result<T>) -> Result<Option<T>> {
    match result {
        Err(error) if error.is::<Hidden>() => Ok(None),
        result => result.map(Some),
    }
}

impl<'a> Recorder<'a> {
    fn item(&self, id: &Id) -> &'a Item {
        &self.syntax.krate.index[id]
    }

    fn export(&mut self, Export { path, id }: &Export) -> Result<()> {
        let (syntax, krate) = (self.syntax, self.syntax.krate);
        let Some(item) = krate.index.get(id).filter(|item| item.crate_id == 0) else {
            self.program.add(path, format!("use {path} as _;"));
            let is_struct = krate.paths.get(id).is_some_and(|item| item.kind == ItemKind::Struct);
            if is_struct {
                self.same_type(&Scope::default(), path, &syntax.paths.of(krate, *id)?);
            }
            return Ok(());
        };
        match &item.inner {
            ItemEnum::Module(_) => self.program.add(path, format!("use {path} as _;")),
            ItemEnum::Struct(struct_) => self.struct_(path, item, struct_)?,
            ItemEnum::Enum(enum_) => self.enum_(path, item, enum_)?,
            ItemEnum::TypeAlias(alias) => self.alias(path, alias)?,
            ItemEnum::Trait(trait_) => self.trait_(path, trait_)?,
            ItemEnum::Function(function) => {
                self.function(syntax, Scope::default(), path, function)?
            }
            ItemEnum::Constant { type_, .. } => {
                self.constant(syntax, &Scope::default(), path, type_)?
            }
            other => bail!("cannot record a {:?}", other.item_kind()),
        }
        Ok(())
    }

    /// Adds a function that is only there to be compiled.
    fn check(&mut self, subject: &str, scope: &Scope, inputs: &str, body: &str) {
        let (parameters, bounds) = (scope.parameters(), scope.where_clause());
        self.program
            .add_scoped(subject, &format!("fn f{parameters}({inputs}){bounds} {{ {body} }}"));
    }
}
