//! Every Rust snippet of `docs/` stands in a file that is compiled.

mod support;

use std::fs;

use support::root;

const COMPILED: [&str; 9] = [
    "crates/kubewire-kube/examples/operator/app.rs",
    "crates/kubewire-kube/examples/operator/children.rs",
    "crates/kubewire-kube/examples/operator/main.rs",
    "crates/kubewire-kube/examples/operator/reconcile.rs",
    "crates/kubewire-kube/tests/kube/public_api/manual.rs",
    "tests/downstream/build.rs",
    "tests/helpers/manual.rs",
    "tests/public_api/manual.rs",
    "tests/view/manual.rs",
];

/// Leaves out comments, and what rustfmt may change.
fn bare(code: &str) -> String {
    let statements = code.lines().filter_map(|line| line.split("/// ").next()?.split("// ").next());
    statements.flat_map(str::chars).filter(|&c| !c.is_whitespace() && c != ',').collect()
}

#[test]
fn every_snippet_is_compiled() {
    let compiled = COMPILED.map(|file| bare(&fs::read_to_string(root().join(file)).unwrap()));
    let mut snippets = 0;
    for page in fs::read_dir(root().join("docs")).unwrap() {
        let text = fs::read_to_string(page.unwrap().path()).unwrap();
        for snippet in text.split("```").filter_map(|block| block.strip_prefix("rust\n")) {
            let is_in =
                |file: &String| snippet.split("\n\n").all(|part| file.contains(&bare(part)));
            assert!(compiled.iter().any(is_in), "add this to one of {COMPILED:?}:\n{snippet}");
            snippets += 1;
        }
    }
    assert!(snippets > 0);
}
