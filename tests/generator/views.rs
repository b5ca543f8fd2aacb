use crate::codegen::{self, parse::parse};
use crate::support::{assert_same_bytes, root};

/// After a deliberate change, run this with `KUBEWIRE_UPDATE_GOLDEN=1` and read the diff.
#[test]
fn the_accessors_are_the_golden_file() {
    let path = root().join("tests/generator/shop-views.rs.golden");
    let code = codegen::views::generate(&[parse(include_str!("shop.proto")).unwrap()]).unwrap();
    if std::env::var_os("KUBEWIRE_UPDATE_GOLDEN").is_some() {
        std::fs::write(&path, &code).unwrap();
    }
    assert_same_bytes(code.as_bytes(), &std::fs::read(&path).unwrap(), path.display());
}
