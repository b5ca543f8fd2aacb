//! Writes each message's accessors and check for the feature `view`. No other build compiles this.

use std::collections::BTreeMap;
use std::fmt::Write;

use super::fields::StructField;
use super::model::{Cardinality, Package};
use super::resolve::{self, Shape, Struct};
use super::schema::Schema;

/// The content of `api::views::generated`.
pub fn generate(packages: &[Package]) -> Result<String, String> {
    let schema = Schema::new(packages)?;
    // A message that has split from its struct's own has other fields or numbers than that.
    let viewed_type = |field: &StructField<'_>| {
        let name = field.field.type_name.as_str();
        let has_split = schema.facet_of(name) == Some(name) && schema.struct_of(name) != name;
        field.facet.clone().filter(|_| has_split).unwrap_or_else(|| field.element_type.clone())
    };
    let mut out = String::new();
    for module in resolve::modules(&schema, packages)? {
        line!(out, "mod {} {{", module.path.join("_"));
        line!(out, "use crate::api::{}::*;", module.path.join("::"));
        line!(out, "use crate::{{Bytes, Map, RawJson, Str, api, codec::view}};");
        for item in module.structs().filter(|item| !matches!(item.shape, Shape::ListOf(_))) {
            let own = item.fields.iter().filter(|field| field.gained_from.is_none());
            message(&mut out, item, &Vec::from_iter(own.map(|own| (own, viewed_type(own)))));
        }
        line!(out, "}}\n");
    }
    Ok(out)
}

fn message(out: &mut String, item: &Struct<'_>, fields: &[(&StructField<'_>, String)]) {
    let mut steps = BTreeMap::new();
    line!(out, "\nimpl view::View<{}> {{", item.name);
    for (field, type_) in fields {
        let (number, one) = (field.field.number, borrowed(type_));
        let (way, result) = match field.field.cardinality {
            Cardinality::Repeated => ("list", format!("&view::View<Vec<{type_}>>")),
            Cardinality::Map => ("map", format!("&view::View<Map<{type_}>>")),
            _ if field.rust_type.starts_with("Option<") => ("optional", format!("Option<{one}>")),
            _ => ("plain", one),
        };
        let past = if field.field.is_in_struct() { "" } else { "past()." };
        steps.insert(number, format!("{past}{way}::<{type_}>({number})"));
        if field.field.is_in_struct() {
            line!(out, "    /// The field `{}`.\n    #[inline]", field.field.json_name());
            let call = format!("view::{way}::<{type_}>(&self.bytes, {number})");
            line!(out, "    pub fn {}(&self) -> {result} {{ {call} }}", field.name);
        }
    }
    line!(out, "}}\nimpl view::Checkable for {} {{", item.name);
    let (owned, inner) = item.facet_of.as_deref().map_or(("Self", ""), |home| (home, ".0"));
    line!(out, "    type Struct = {owned};");
    line!(out, "    #[inline]\n    fn into_struct(self) -> {owned} {{ self{inner} }}");
    line!(out, "    #[inline]\n    fn check_fields(check: &mut view::Check<'_>) -> Option<()> {{");
    let mut next = 1;
    for (number, step) in steps {
        if next < number {
            line!(out, "        check.unknown({next}, {})?;", number - 1);
        }
        line!(out, "        check.{step}?;");
        next = number + 1;
    }
    line!(out, "        check.unknown({next}, i32::MAX)\n    }}\n}}");
}

/// The runtime's `Viewable::Ref`, spelled out for the reader of the documentation.
fn borrowed(type_: &str) -> String {
    match type_.trim_start_matches("crate::") {
        "bool" | "i32" | "i64" | "f64" | "Time" | "MicroTime" | "Duration" => type_.to_owned(),
        "Bytes" | "RawJson" => "&[u8]".to_owned(),
        _ => format!("&view::View<{type_}>"),
    }
}
