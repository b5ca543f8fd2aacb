//! Validation and defaults.

use kubewire::arbitrary::{Unstructured, Valid, assert_round_trip};
use kubewire::{Object, json};

/// The input is read both as JSON and as the bytes of a valid object.
pub fn validate(input: &[u8]) {
    let Valid::<Object>(mut valid) = Unstructured::new(input).arbitrary().unwrap();
    assert_eq!(valid.validate(), []);
    assert_round_trip(&valid);
    valid.set_defaults();
    assert_eq!(valid.validate(), [], "a default is refused");

    let Ok(object) = json::from_slice::<Object>(input) else { return };
    for problem in object.validate() {
        assert!(!problem.to_string().contains(char::is_control), "{problem:?}");
    }
}

pub fn defaults(input: &[u8]) {
    let Ok(mut object) = json::from_slice::<Object>(input) else { return };
    let metadata = object.metadata().map(|it| (it.name.clone(), it.uid.clone()));
    object.set_defaults();
    assert_eq!(object.metadata().map(|it| (it.name.clone(), it.uid.clone())), metadata);
    let once = object.clone();
    object.set_defaults();
    assert_eq!(kubewire::arbitrary::diff(&once, &object), []);
}
