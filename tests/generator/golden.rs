use crate::codegen::resolve::{Api, resolve};
use crate::codegen::{emit, parse::parse};

fn shop(generate: fn(&Api<'_>) -> String) -> String {
    generate(&resolve(&[parse(include_str!("shop.proto")).unwrap()]).unwrap())
}

/// After a deliberate change, run this with `KUBEWIRE_UPDATE_GOLDEN=1` and read the diff.
#[cfg(any(all(feature = "rules", feature = "schemars"), feature = "view"))]
fn assert_golden(name: &str, code: &str) {
    let path = crate::support::root().join("tests/generator").join(name);
    if std::env::var_os("KUBEWIRE_UPDATE_GOLDEN").is_some() {
        std::fs::write(&path, code).unwrap();
    }
    crate::support::assert_same_bytes(code.as_bytes(), &std::fs::read(&path).unwrap(), name);
}

#[test]
#[cfg(all(feature = "rules", feature = "schemars"))]
fn the_output_is_the_golden_file() {
    assert_golden("shop.rs.golden", &shop(emit::api::generate));
}

#[test]
#[cfg(not(any(feature = "rules", feature = "schemars")))]
fn the_output_is_the_golden_file_without_the_facts_of_features() {
    let golden = include_str!("shop.rs.golden").lines();
    let golden =
        golden.filter(|line| !line.contains("is_atomic:") && !line.contains("MessageRules"));
    let golden = golden.map(|line| {
        let calls = [".merged(", ".ruled("].into_iter().filter_map(|call| line.find(call));
        calls.min().map_or(line.to_owned(), |at| format!("{},", &line[..at]))
    });
    assert_eq!(Vec::from_iter(golden), Vec::from_iter(shop(emit::api::generate).lines()));
}

#[test]
#[cfg(feature = "view")]
fn the_accessors_are_the_golden_file() {
    assert_golden("shop-views.rs.golden", &shop(emit::views::generate));
}

#[test]
#[cfg(feature = "setters")]
fn a_setter_marks_its_own_field() {
    let code = shop(emit::setters::generate);
    let (_, setter) = code.split_once("pub fn with_payment(").unwrap();
    let (setter, _) = setter.split_once('}').unwrap();
    assert!(setter.contains("self.payment = value.into();"), "{setter}");
    assert!(setter.contains("self.unknown_fields.give(0x8)"), "{setter}");
}

#[test]
fn every_message_has_an_extern_path() {
    let shop = [parse(include_str!("shop.proto")).unwrap()];
    let table = emit::extern_paths::generate(&shop);
    assert_eq!(table.lines().count(), shop[0].messages.len());
    for (message, path) in [("Order", "Order"), ("Labels", "Tags")] {
        let line = format!(".k8s.io.api.shop.v1.{message} ::kubewire::api::shop::v1::{path}\n");
        assert!(table.contains(&line), "{line}");
    }
}

#[test]
#[cfg(feature = "explanations")]
fn the_table_for_explain_has_each_sort_of_line() {
    let table = shop(emit::explanations::generate);
    for cells in [
        "message|k8s.io.api.shop.v1.Order|kubewire::api::shop::v1::Order|What a customer has asked",
        "kind|shop.example.com/v1|orders|Kubernetes 1.25 and later|126|The plan is that 1.33",
        "field||3|Payment|k8s.io.api.shop.v1.Payment|payment: Payment|||",
        "field|type|2|string||type_: Str||Whether the goods have had an owner.|The known values",
        "field|aisle|4|int32||aisle: i32|Kubernetes 1.26 to 1.29||It is in",
    ] {
        let start = cells.replace('|', "\t");
        assert_eq!(table.lines().filter(|line| line.starts_with(&start)).count(), 1, "{cells}");
    }
}
