use crate::codegen::{self, Detail, model::Package, parse::parse};
use crate::support::{assert_same_bytes, root};

fn shop() -> [Package; 1] {
    [parse(include_str!("shop.proto")).unwrap()]
}

/// After a deliberate change, run this with `KUBEWIRE_UPDATE_GOLDEN=1` and read the diff.
#[test]
fn the_output_is_the_golden_file() {
    let path = root().join("tests/generator/shop.rs.golden");
    let code = codegen::generate(&shop(), Detail::WithMerging).unwrap();
    if std::env::var_os("KUBEWIRE_UPDATE_GOLDEN").is_some() {
        std::fs::write(&path, &code).unwrap();
    }
    assert_same_bytes(code.as_bytes(), &std::fs::read(&path).unwrap(), path.display());
}

#[test]
fn the_facts_for_schemas_are_all_that_their_feature_adds() {
    let [plain, detailed] = [Detail::Wire, Detail::WithMerging]
        .map(|detail| codegen::generate(&shop(), detail).unwrap());
    let without_facts = detailed.lines().filter(|line| !line.contains("is_atomic:")).map(|line| {
        line.split_once(".merged(").map_or(line.to_owned(), |(field, _)| format!("{field},"))
    });
    assert_eq!(without_facts.collect::<Vec<_>>(), plain.lines().collect::<Vec<_>>());
    assert_ne!(plain, detailed);
}

#[test]
fn every_message_has_an_extern_path() {
    let table = codegen::extern_paths(&shop()).unwrap();
    assert_eq!(table.lines().count(), shop()[0].messages.len());
    for (message, path) in [("Order", "Order"), ("Labels", "Tags"), ("Offer", "OfferFacet")] {
        let line = format!(".k8s.io.api.shop.v1.{message} ::kubewire::api::shop::v1::{path}\n");
        assert!(table.contains(&line), "{line}");
    }
}

/// An installed CLI may be built with a later kubewire, so these cells keep their places.
#[test]
fn the_table_for_explain_keeps_its_form() {
    let table = codegen::explanations(&shop()).unwrap();
    for cells in [
        "message|k8s.io.api.shop.v1.Order|kubewire::api::shop::v1::Order|What a customer has asked",
        "kind|shop.example.com/v1|orders|Kubernetes 1.25 and later|126|The plan is that 1.33",
        "field||3|Payment|k8s.io.api.shop.v1.Payment|payment: Payment|||",
        "field|type|2|string||type_: Str||Whether the goods have had an owner.|The known values",
        "field|offers|2|[]Offer|k8s.io.api.shop.v1.Offer|offers: Vec<Price>|||",
        "field|currency|2|string||currency: Str|Kubernetes 1.30 and later||It is in",
    ] {
        let start = cells.replace('|', "\t");
        assert_eq!(table.lines().filter(|line| line.starts_with(&start)).count(), 1, "{cells}");
    }
}
