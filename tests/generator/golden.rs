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
