//! Writes each message's accessors and check for the feature `view`. No other build compiles this.

use std::collections::BTreeMap;
use std::fmt::Write;

use crate::codegen::model::Cardinality;
use crate::codegen::resolve::{Api, Shape, Struct};

/// The content of `api::views::generated`.
pub fn generate(api: &Api<'_>) -> String {
    let mut out = String::new();
    for module in &api.modules {
        line!(out, "mod {} {{", module.path.join("_"));
        line!(out, "use crate::api::{}::*;", module.path.join("::"));
        line!(out, "use crate::{{Bytes, Map, RawJson, Str, api, codec::view}};");
        for item in module.structs().filter(|item| !matches!(item.shape, Shape::ListOf(_))) {
            message(&mut out, item);
        }
        line!(out, "}}\n");
    }
    out
}

fn message(out: &mut String, item: &Struct<'_>) {
    let mut steps = BTreeMap::new();
    line!(out, "\nimpl view::View<{}> {{", item.name);
    for field in &item.fields {
        let type_ = &field.element_type;
        let (number, one) = (field.field.number, borrowed(type_));
        let (way, result) = match field.field.cardinality {
            Cardinality::Repeated => ("list", format!("&view::View<Vec<{type_}>>")),
            Cardinality::Map => ("map", format!("&view::View<Map<{type_}>>")),
            _ if field.rust_type.starts_with("Option<") => ("optional", format!("Option<{one}>")),
            _ => ("plain", one),
        };
        let hidden = if field.is_hidden { "hidden()." } else { "" };
        steps.insert(number, format!("{hidden}{way}::<{type_}>({number})"));
        if !field.is_hidden {
            line!(out, "    /// The field `{}`.\n    #[inline]", field.field.json_name());
            let call = format!("view::{way}::<{type_}>(&self.bytes, {number})");
            line!(out, "    pub fn {}(&self) -> {result} {{ {call} }}", field.name);
        }
    }
    line!(out, "}}\nimpl view::Checkable for {} {{", item.name);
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
