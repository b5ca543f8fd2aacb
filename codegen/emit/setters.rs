//! Writes each struct's `with_*` methods for the feature `setters`. No other build compiles this.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;

use crate::codegen::model::Cardinality;
use crate::codegen::names;
use crate::codegen::resolve::{Api, Schema, Shape, Struct, StructField};

const OBJECT_META: &str = ".k8s.io.apimachinery.pkg.apis.meta.v1.ObjectMeta";
/// The server keeps these, so only `ObjectMeta` itself has setters for them.
const NOT_FOR_CLIENTS: [&str; 2] = ["managed_fields", "self_link"];

/// The content of `api::setters`.
pub fn generate(Api { schema, modules }: &Api<'_>) -> String {
    let mut structs = BTreeMap::new();
    for module in modules {
        structs.extend(module.structs().map(|item| (module.package.full_name(item.message), item)));
    }
    let mut writer = Writer { out: String::new(), schema, structs: &structs };
    for (name, item) in structs.iter().filter(|(_, item)| item.shape == Shape::Object) {
        let (package, name) = names::split(name);
        line!(writer.out, "impl {} {{", names::path(package, name));
        writer.setters(item, "", &mut BTreeSet::new());
        line!(writer.out, "}}\n");
    }
    writer.out
}

struct Writer<'a> {
    out: String,
    schema: &'a Schema<'a>,
    structs: &'a BTreeMap<String, &'a Struct<'a>>,
}

impl<'a> Writer<'a> {
    /// Those of `item`, which is at `path`, and of the structs that it embeds. As in Go, the outer
    /// of two fields with one name wins.
    fn setters(&mut self, item: &'a Struct<'a>, path: &str, taken: &mut BTreeSet<&'a str>) {
        let fields = item.fields.iter().enumerate();
        let fields = fields.filter(|(_, field)| !field.is_hidden);
        for (index, field) in fields.clone() {
            let is_withheld = path == "metadata." && NOT_FOR_CLIENTS.contains(&&*field.name);
            if !is_withheld && taken.insert(field.name.trim_end_matches('_')) {
                self.setter(field, index, path);
            }
        }
        let (inline, named): (Vec<_>, Vec<_>) =
            fields.map(|(_, field)| field).partition(|field| field.flags.contains(&"INLINE"));
        let metadata = named.into_iter().filter(|field| {
            field.field.type_name == OBJECT_META && field.rust_type == field.element_type
        });
        for field in inline.into_iter().chain(metadata) {
            if let Some(inner) = self.structs.get(self.schema.struct_of(&field.field.type_name)) {
                self.setters(inner, &format!("{path}{}.", field.name), taken);
            }
        }
    }

    fn setter(&mut self, field: &StructField<'_>, index: usize, path: &str) {
        let home = self.schema.struct_of(&field.field.type_name);
        let (package, name) = names::split(home);
        let inner = self.structs.get(home);
        let of = inner.map_or(field.element_type.clone(), |_| names::path(package, name));
        let (parameter, value) = match field.field.cardinality {
            // Nothing converts into these, and a type that is known lets `[]` stand alone.
            Cardinality::Repeated if inner.is_some_and(|inner| inner.shape == Shape::Object) => {
                (format!("impl IntoIterator<Item = {of}>"), "Vec::from_iter(value)")
            }
            Cardinality::Repeated => {
                (format!("impl IntoIterator<Item: Into<{of}>>"), "list(value)")
            }
            Cardinality::Map => (
                format!("impl IntoIterator<Item = (impl Into<Str>, impl Into<{of}>)>"),
                "map(value)",
            ),
            Cardinality::Single if field.rust_type.starts_with("Option<Box<") => {
                (format!("impl Into<{of}>"), "Some(Box::new(value.into()))")
            }
            Cardinality::Single if field.rust_type.starts_with("Option<") => {
                (format!("impl Into<{of}>"), "Some(value.into())")
            }
            Cardinality::Single => (format!("impl Into<{of}>"), "value.into()"),
        };
        let (name, out) = (&field.name, &mut self.out);
        line!(out, "    /// Sets `{path}{name}`, which is then [given](crate::api#given-fields).");
        line!(out, "    #[must_use]");
        let method = name.trim_end_matches('_');
        line!(out, "    pub fn with_{method}(mut self, value: {parameter}) -> Self {{");
        line!(out, "        self.{path}{name} = {value};");
        line!(out, "        self.{path}unknown_fields.give({:#x});", 1_u64 << index);
        line!(out, "        self\n    }}");
    }
}
