//! A schema must keep out what would not decode.

use kubewire::{IntOrString, Quantity};
use schemars::schema_for;
use serde_json::{from_value, json};

#[test]
fn the_bounds_of_an_int_or_string_are_those_that_decode() {
    let schema = schema_for!(IntOrString).to_value();
    for (key, step) in [("minimum", -1), ("maximum", 1)] {
        let bound = schema[key].as_i64().unwrap();
        assert!(from_value::<IntOrString>(json!(bound)).is_ok());
        assert!(from_value::<IntOrString>(json!(bound + step)).is_err());
    }
}

#[test]
fn the_longest_exponents_of_a_quantity_decode() {
    let schema = schema_for!(Quantity).to_value();
    assert!(schema["pattern"].as_str().unwrap().ends_with("|[eE][+-]?[0-9]{1,9})?$"));
    for text in ["1e999999999", "1.5E+999999999", "1e-999999999"] {
        text.parse::<Quantity>().unwrap();
    }
}
