//! Every line of `testdata/edge-cases.jsonl`.

use kubewire::{Decoder, Encoder, Format, Object};
use serde_json::Value;

use crate::support::{assert_same_bytes, from_hex, testdata};

#[test]
fn each_case_has_gos_answer() {
    let text = String::from_utf8(testdata("edge-cases.jsonl")).unwrap();
    assert_eq!(text.lines().count(), 36);
    for line in text.lines() {
        let case: Value = serde_json::from_str(line).unwrap();
        let part = |key: &str| case[key].as_str();
        let name = part("name").unwrap();
        let decoded = match part("json_in") {
            Some(json) => Decoder::new().decode_as::<Object>(Format::Json, json.as_bytes()),
            None => {
                Decoder::new().decode_as(Format::Protobuf, &from_hex(part("protobuf_in").unwrap()))
            }
        };
        if case["refused"] == true {
            assert!(decoded.is_err(), "{name}: accepted");
            continue;
        }
        let object = decoded.unwrap_or_else(|error| panic!("{name}: {error}"));
        let write = |format| Encoder::new(format).to_vec(&object).unwrap();
        assert_same_bytes(&write(Format::Json), part("json_out").unwrap().as_bytes(), name);
        assert_same_bytes(&write(Format::Protobuf), &from_hex(part("protobuf_out").unwrap()), name);
    }
}
