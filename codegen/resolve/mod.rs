//! Decides the Rust form of each message and field.

mod fields;
mod messages;
mod releases;
mod schema;
mod shape;

pub use self::fields::StructField;
pub use self::messages::{Item, Kind, Module, Struct};
pub use self::releases::{History, Releases};
pub use self::schema::Schema;
pub use self::shape::Shape;
use super::model::Package;

/// The enabled packages, resolved.
pub struct Api<'a> {
    pub schema: Schema<'a>,
    /// Sorted by path, so the versions of a group are together.
    pub modules: Vec<Module<'a>>,
}

/// `packages` must include all that they need.
pub fn resolve(packages: &[Package]) -> Result<Api<'_>, String> {
    let schema = Schema::new(packages)?;
    let modules = messages::modules(&schema, packages)?;
    Ok(Api { schema, modules })
}
