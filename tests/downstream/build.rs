//! Compiles `proto/audit.proto`, which imports Kubernetes' schema.

use std::{env, fs};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("cargo::rerun-if-changed=proto");
    let kubernetes = env::var("DEP_KUBEWIRE_0_1_PROTO_DIR")?;
    let extern_paths = fs::read_to_string(env::var("DEP_KUBEWIRE_0_1_EXTERN_PATHS")?)?;
    let descriptors = protox::compile(["audit.proto"], ["proto", &kubernetes])?;

    let mut structs = prost_build::Config::new();
    let mut json = pbjson_build::Builder::new();
    for (proto, rust) in extern_paths.lines().filter_map(|line| line.split_once(' ')) {
        structs.extern_path(proto, rust);
        json.extern_path(proto, rust);
    }
    // Otherwise prost-build derives `Copy` for a message that holds nothing but numbers.
    structs.boxed(".audit.Retry.policy");

    for file in &descriptors.file {
        json.register_file_descriptor(file.clone());
    }
    structs.compile_fds(descriptors)?;
    Ok(json.build(&[".audit"])?)
}
