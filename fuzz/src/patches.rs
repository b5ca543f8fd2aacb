//! Patches between two pods.

use kubewire::api::core::v1::Pod;
use kubewire::{Decoder, FieldProblem, json, patch};
use serde::de::IgnoredAny;
use serde_json::Value;

/// The lines are the JSON of a pod, that of another, and JSON Pointers.
pub fn patch(input: &[u8]) {
    let mut lines = input.split(|&byte| byte == b'\n');
    let (Some(original), Some(changed)) = (lines.next(), lines.next()) else { return };
    let (Ok(before), Ok(after)) = (json::from_slice::<Pod>(original), json::from_slice(changed))
    else {
        return;
    };
    let pointers = lines.map(String::from_utf8_lossy);
    for body in
        [patch::apply_with(&after, pointers), patch::merge(&before, &after)].iter().flatten()
    {
        serde_json::from_slice::<IgnoredAny>(body.as_bytes()).unwrap();
    }

    let Ok(operations) = patch::json_patch(original, &after) else { return };
    let Ok(mut patched) = serde_json::from_slice::<Value>(original) else { return };
    json_patch::patch(&mut patched, &operations).unwrap();
    // A `Value` keeps the last of two equal keys, where a struct merges them.
    if !has_duplicates(original)
        && let Some(expected) = as_stored(&json::to_vec(&after))
    {
        assert_eq!(as_stored(patched.to_string().as_bytes()), Some(expected));
    }
}

/// What `Serialize` writes of a pod reads back as a pod that was given the same. A copy and a packed
/// pod were given the same too.
pub fn given(input: &[u8]) {
    let Ok(pod) = json::from_slice::<Pod>(input) else { return };
    let Ok(stated) = serde_json::to_value(&pod) else { return };
    let read: Pod = json::from_slice(stated.to_string().as_bytes()).unwrap();
    assert_eq!(serde_json::to_value(&read).unwrap(), stated);
    assert_eq!(serde_json::to_value(pod.clone()).unwrap(), stated);

    let packed: kubewire::Packed<Pod> = json::from_slice(input).unwrap();
    assert_eq!(serde_json::to_value(packed.unpack()).unwrap(), stated);
}

fn has_duplicates(text: &[u8]) -> bool {
    let strict = Decoder::new().strict(true).decode_as::<Pod>(kubewire::Format::Json, text);
    strict.is_err_and(|error| error.field_problems().iter().any(FieldProblem::is_duplicate))
}

/// What a server would make of the text. Some quantities take two passes to settle.
fn as_stored(text: &[u8]) -> Option<Value> {
    let pass = |text: &[u8]| Some(json::to_vec(&json::from_slice::<Pod>(text).ok()?));
    serde_json::from_slice(&pass(&pass(text)?)?).ok()
}
