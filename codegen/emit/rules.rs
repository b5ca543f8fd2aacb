//! Writes the rules of the field tables, for the feature `rules`. No other build compiles this.

use crate::codegen::resolve::{Schema, Struct, StructField};

/// The value of a table's `rules`.
pub fn of_message(item: &Struct<'_>) -> String {
    let options = &item.message.options;
    let mask = |has: &dyn Fn(&StructField<'_>) -> bool| {
        item.fields.iter().rev().fold(0_u64, |mask, field| mask << 1 | u64::from(has(field)))
    };
    let defaulted = mask(&|it| facts(it).any(|(name, _)| is_default(name)));
    let checked = mask(&|it| it.flags.contains(&"INLINE") || facts(it).any(|it| !is_default(it.0)));
    let required = mask(&|it| it.field.options.is("required"));
    let one_of = mask(&|it| options.list("one_of").any(|name| name == it.field.json_name()));
    format!(
        "&MessageRules {{ is_covered_kind: {}, defaulted: {defaulted:#x}, checked: {checked:#x}, \
         required: {required:#x}, one_of: {one_of:#x}, is_one_required: {} }}",
        options.is("covered"),
        options.is("one_required"),
    )
}

/// The call that gives a field's table its rules, if it has any.
pub fn of_field(field: &StructField<'_>, schema: &Schema<'_>) -> String {
    let sets = ["values", "keys"].into_iter().filter(|_| cfg!(feature = "arbitrary"));
    let all = facts(field).chain(sets.filter_map(|it| Some((it, constants(field, it, schema)?))));
    let facts = String::from_iter(all.map(|(name, value)| format!("{name}: {value}, ")));
    if facts.is_empty() { facts } else { format!(".ruled(&FieldRules {{ {facts}..NO_RULES }})") }
}

fn constants(field: &StructField<'_>, option: &str, schema: &Schema<'_>) -> Option<String> {
    let set = schema.sets.get(field.field.options.get(option)?)?.iter();
    let pairs = set.map(|(constant, releases)| {
        (&constant.value, releases.as_ref().map_or(u64::MAX, |it| it.mask()))
    });
    Some(format!("&{:?}", Vec::from_iter(pairs)))
}

fn is_default(member: &str) -> bool {
    member == "default" || member == "is_in_thousandths"
}

/// The members of the runtime's `FieldRules`, with their values.
fn facts<'a>(field: &'a StructField<'_>) -> impl Iterator<Item = (&'a str, String)> {
    field.field.options.0.iter().filter_map(|(option, value)| {
        Some(match option.as_str() {
            "server_default" => ("default", format!("Some({value:?})")),
            "in_thousandths" => ("is_in_thousandths", value.clone()),
            "checked" => ("is_entered", value.clone()),
            "required" => ("is_required", value.clone()),
            "not_empty" => ("is_never_empty", value.clone()),
            "minimum" | "maximum" | "max_length" | "max_items" => (option.as_str(), value.clone()),
            "allowed" => (option.as_str(), format!("&{:?}", Vec::from_iter(value.split(',')))),
            "unique" => (option.as_str(), format!("Some({value:?})")),
            "format" | "key_format" => {
                let words = value.split('_').map(|word| word[..1].to_uppercase() + &word[1..]);
                (option.as_str(), format!("Some(TextFormat::{})", String::from_iter(words)))
            }
            _ => return None,
        })
    })
}
