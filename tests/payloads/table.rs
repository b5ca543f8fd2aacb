use kubewire::api::meta::v1::{PartialObjectMetadata, Table};
use kubewire::{Decoder, Encoder, ErrorKind, Format, Object};

use crate::support::capture;
use crate::{encode, json_text};

const TABLE: &str = concat!(
    r#"{"kind":"Table","apiVersion":"meta.k8s.io/v1","metadata":{"resourceVersion":"7"},"#,
    r#""columnDefinitions":[{"name":"Name","type":"string","format":"","description":"","priority":0}],"#,
    r#""rows":[{"cells":["a",2,null],"conditions":[{"type":"Completed","status":"True"}],"object":null},"#,
    r#"{"cells":["b"],"object":{"apiVersion":"meta.k8s.io/v1","kind":"PartialObjectMetadata","metadata":{"name":"b"}}}]}"#,
);

#[test]
fn a_table_goes_through_every_format_with_names() {
    let table: Table = kubewire::from_slice(TABLE.as_bytes()).unwrap();
    assert_eq!(table.rows[0].cells[1].to_value::<i64>().unwrap(), 2);
    let row: PartialObjectMetadata = table.rows[1].object.to_object().unwrap();
    assert_eq!(row.metadata.name, "b");
    assert_eq!(json_text(&table), TABLE);
    for format in [Format::Yaml, Format::Cbor] {
        assert_eq!(kubewire::from_slice::<Table>(&encode(format, &table)).unwrap(), table);
    }
    assert_eq!(serde_json::to_string(&table).unwrap(), TABLE.replace(r#","object":null"#, ""));
    assert_eq!(serde_json::from_str::<Table>(TABLE).unwrap(), table);
}

#[test]
fn a_table_has_no_protobuf() {
    let error = Encoder::new(Format::Protobuf).to_vec(&Table::default()).unwrap_err();
    assert_eq!(error.to_string(), "a Table has no protobuf form: use JSON or YAML");
    let error = kubewire::from_slice::<Table>(&capture("job.pb")).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::WrongKind);
}

#[test]
fn a_status_in_place_of_a_table_is_kept() {
    for name in ["status-not-found.pb", "status-not-found.json"] {
        let error = kubewire::from_slice::<Table>(&capture(name)).unwrap_err();
        assert_eq!(error.status().unwrap().code, 404);
    }
}

#[test]
fn strict_decoding_sees_into_a_table() {
    let error = Decoder::new().strict(true).decode::<Table>(br#"{"rows":[{"cell":1}]}"#);
    assert_eq!(crate::support::problems(&error.unwrap_err()), ["unknown field rows[0].cell"]);
}

#[test]
fn a_table_passes_through_an_object() {
    let object: Object = kubewire::from_slice(TABLE.as_bytes()).unwrap();
    assert_eq!((json_text(&object).as_str(), object.metadata()), (TABLE, None));
}
