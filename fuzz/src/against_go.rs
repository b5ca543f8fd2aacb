use std::sync::{LazyLock, Mutex};

use kubewire::{Format, Object};

use crate::shared::compare::Case;
use crate::shared::oracle::Oracle;

static ORACLE: LazyLock<Mutex<Oracle>> = LazyLock::new(|| Mutex::new(Oracle::start()));

/// Go accepts or refuses a protobuf or JSON payload as we do, and writes the same bytes.
pub fn differential(input: &[u8]) {
    let format = if input.starts_with(b"k8s") { Format::Protobuf } else { Format::Json };
    let is_unknown = |object: Object| !object.is_known();
    if !cfg!(feature = "full") && kubewire::from_slice(input).is_ok_and(is_unknown) {
        // Go has the groups that this build leaves out.
        return;
    }
    if let Err(difference) = Case::new(format, input).compare(&mut ORACLE.lock().unwrap()) {
        panic!("{difference}");
    }
}
