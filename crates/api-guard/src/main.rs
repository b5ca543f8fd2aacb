//! Records a release's public API in `tests/released/record`, and checks the features against it.
//!
//! It runs in the root of a workspace. `scripts/check-api` is the way in.

mod cargo;
mod features;
mod record;

use std::env;

use anyhow::{Result, bail};

const RECORD: &str = "tests/released/record";

fn main() -> Result<()> {
    let workspace = cargo::Workspace::load()?;
    match env::args().nth(1).as_deref() {
        Some("features") => features::check(&workspace),
        Some("record") => features::record(&workspace).and_then(|()| record::write(&workspace)),
        _ => bail!("usage: api-guard features|record"),
    }
}
