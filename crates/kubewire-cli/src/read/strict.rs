//! A second, strict reading of the input, for what the first one passes over in silence.

use kubewire::api::meta::v1::WatchEvent;
use kubewire::{Decoder, FieldProblem, Object, Result};

pub fn decoder() -> Decoder {
    Decoder::new().strict(true)
}

/// The keys that were given twice. Unknown fields are kept, and errors are the first reading's to
/// report.
pub fn duplicates<T>(results: impl IntoIterator<Item = Result<T>>) -> Vec<FieldProblem> {
    let errors = results.into_iter().filter_map(Result::err);
    let problems = errors.flat_map(|error| error.field_problems().to_vec());
    problems.filter(FieldProblem::is_duplicate).collect()
}

/// An event keeps nothing but its type and its object, so its unknown members count too.
pub fn event_problems(event: Result<WatchEvent>) -> Vec<FieldProblem> {
    match event {
        Ok(event) => duplicates([decoder().decode::<Object>(event.object.raw.as_bytes())]),
        Err(error) => error.field_problems().to_vec(),
    }
}
