//! Rust names for what the schema names.

const KEYWORDS: &[&str] = &[
    "abstract", "as", "async", "await", "become", "box", "break", "const", "continue", "crate",
    "do", "dyn", "else", "enum", "extern", "false", "final", "fn", "for", "gen", "if", "impl",
    "in", "let", "loop", "macro", "match", "mod", "move", "mut", "override", "priv", "pub", "ref",
    "return", "self", "static", "struct", "super", "trait", "true", "try", "type", "typeof",
    "unsafe", "unsized", "use", "virtual", "where", "while", "yield",
];

/// The field name that k8s-openapi gives this JSON name.
pub fn field(json_name: &str) -> String {
    match json_name {
        "$ref" => "ref_path".to_owned(),
        "jSONSchemas" => "json_schemas".to_owned(),
        "stubPKCS10Request" => "stub_pkc_s10_request".to_owned(),
        keyword if KEYWORDS.contains(&keyword) => format!("{keyword}_"),
        name => snake_case(&name.trim_start_matches('$').replace("APIV3", "ApiV3")),
    }
}

/// The name of a message's field table.
pub fn table(message: &str) -> String {
    snake_case(message).to_uppercase()
}

/// An acronym is one word, with its plural: `podIPs` is `pod_ips`.
pub fn snake_case(name: &str) -> String {
    let bytes = name.as_bytes();
    let is_lower = |index: usize| bytes.get(index).is_some_and(u8::is_ascii_lowercase);
    let mut snake = String::new();
    for (index, &byte) in bytes.iter().enumerate() {
        if index > 0 && byte.is_ascii_uppercase() {
            let is_plural = bytes.get(index + 1) == Some(&b's') && !is_lower(index + 2);
            if !bytes[index - 1].is_ascii_uppercase() || is_lower(index + 1) && !is_plural {
                snake.push('_');
            }
        }
        snake.push(if byte == b'-' { '_' } else { byte.to_ascii_lowercase().into() });
    }
    snake
}

/// The module of a package under `api`: `["batch", "v1"]`, or `["runtime"]`.
pub fn module(package: &str) -> Vec<&str> {
    let mut parts = package.rsplit('.');
    let last = parts.next().unwrap_or(package);
    let is_version =
        last.as_bytes().get(..2).is_some_and(|b| b[0] == b'v' && b[1].is_ascii_digit());
    match (parts.next(), last) {
        (Some(group), version) if is_version => vec![group, version],
        // The group `resource` has the plain name.
        (_, "resource") => vec!["quantity"],
        _ => vec![last],
    }
}

/// The path of a message's type from the root of the crate.
pub fn path(package: &str, name: &str) -> String {
    format!("api::{}::{name}", module(package).join("::"))
}

/// The package and the name of a type. A scalar has no package.
pub fn split(type_name: &str) -> (&str, &str) {
    type_name.trim_start_matches('.').rsplit_once('.').unwrap_or(("", type_name))
}
