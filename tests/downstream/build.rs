//! Compiles `proto/audit.proto`, which imports Kubernetes' schema.

use std::{env, fs};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("cargo::rerun-if-changed=proto");
    let kubernetes = env::var("DEP_KUBEWIRE_0_1_PROTO_DIR")?;
    let extern_paths = fs::read_to_string(env::var("DEP_KUBEWIRE_0_1_EXTERN_PATHS")?)?;
    let descriptors = protox::compile(["audit.proto"], ["proto", &kubernetes])?;

    let mut json = pbjson_build::Builder::new();
    for (proto, rust) in extern_paths.lines().filter_map(|line| line.split_once(' ')) {
        json.extern_path(proto, rust);
    }
    for file in &descriptors.file {
        json.register_file_descriptor(file.clone());
    }
    json.build(&[".audit"])?;

    let mut config = prost_build::Config::new();
    for (proto, rust) in extern_paths.lines().filter_map(|line| line.split_once(' ')) {
        config.extern_path(proto, rust);
    }
    // Otherwise prost-build derives `Copy` for a message that holds nothing but numbers.
    config.boxed(".audit.Retry.policy");
    config.compile_fds(descriptors)?;
    Ok(())
}
