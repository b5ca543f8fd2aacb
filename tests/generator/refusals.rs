use crate::codegen::{parse::parse, resolve::resolve};

fn refusal(options_and_fields: &str) -> String {
    let history =
        r#"option (kubewire.oldest_release) = "1.24", (kubewire.newest_release) = "1.30";"#;
    let text = format!("package shop.v1;\nmessage Order {{\n{options_and_fields}\n}}\n{history}");
    parse(&text).and_then(|package| resolve(&[package]).map(drop)).unwrap_err()
}

#[test]
fn the_parser_names_the_line_that_it_cannot_read() {
    let lines = [
        "required string name = 1;",
        "optional string name = one;",
        "optional string name = 1",
        "optional string name = 1 [deprecated = true];",
        r#"optional string name = 1 [(kubewire.json) = "a\n"];"#,
        r#"optional string name = 1 [(kubewire.json) = "a];"#,
        "map<int32, string> names = 1;",
        "message Inner {",
        "oneof choice {",
        "enum Colour {",
    ];
    for line in lines {
        assert_eq!(refusal(line), format!("line 3: cannot read `{line}`"));
    }
    assert!(parse(r#"option (kubewire.constant) = {name: "A.B", value: "b", c: 1};"#).is_err());
    assert_eq!(parse("message Order {").unwrap_err(), "message Order does not end");
    assert!(parse(r#"syntax = "proto3";"#).unwrap_err().starts_with("line 1:"));
}

#[test]
fn what_the_runtime_cannot_do_is_refused_with_the_name_of_the_message() {
    let many: String = (1..=65).map(|n| format!("optional bool flag{n} = {n};\n")).collect();
    let cases = [
        (many.as_str(), "more fields than"),
        ("optional bool flag = 64;", "the number of `flag`"),
        ("optional bool flag = 0;", "the number of `flag`"),
        (r#"optional bool flag = 1 [(kubewire.releases) = "24-"];"#, "`24` is not a release"),
        ("optional uint32 count = 1;", "no type for `uint32`"),
        ("option (kubewire.custom_json) = true;", "JSON of its own"),
        ("repeated .shop.v1.Line lines = 1 [(kubewire.inline) = true];", "options of `lines`"),
        ("optional .shop.v1.Line line = 1 [(kubewire.omit_zero) = true];", "options of `line`"),
    ];
    for (body, cause) in cases {
        let refusal = refusal(body);
        assert!(refusal.starts_with("shop.v1.Order: ") && refusal.contains(cause), "{refusal}");
    }
}
