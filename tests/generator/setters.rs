use crate::codegen::{self, parse::parse};

#[test]
fn a_setter_marks_its_own_field() {
    let code = codegen::setters::generate(&[parse(include_str!("shop.proto")).unwrap()]).unwrap();
    let (_, setter) = code.split_once("pub fn with_payment(").unwrap();
    let (setter, _) = setter.split_once('}').unwrap();
    assert!(setter.contains("self.payment = value.into();"), "{setter}");
    assert!(setter.contains("self.unknown_fields.give(0x"), "{setter}");
}
