//! Hands `explain` the texts that kubewire's build script wrote, which the library does not hold.

fn main() -> Result<(), std::env::VarError> {
    let table = std::env::var("DEP_KUBEWIRE_0_1_EXPLANATIONS")?;
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rustc-env=KUBEWIRE_EXPLANATIONS={table}");
    Ok(())
}
