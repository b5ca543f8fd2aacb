//! `kubewire generate`.

use std::collections::HashSet;

use crate::{FORMATS, convert, convert_lossy, run, text};

fn generate(arguments: &str) -> crate::Outcome {
    run(&Vec::from_iter(["generate"].into_iter().chain(arguments.split(' '))), b"")
}

#[test]
fn objects_pass_check_and_have_the_form_that_convert_gives() {
    let json = generate("deploy --count 30 --seed 7 --kubernetes 1.30 --to json").clean();
    assert_eq!(run(&["check", "--kubernetes", "1.30"], &json).code, 0);
    for format in FORMATS {
        let direct =
            generate(&format!("Deployment --count 30 --seed 7 --kubernetes 1.30 --to {format}"));
        assert!(direct.clean() == convert_lossy(format, &json).stdout, "{format}");
    }
    let next = generate("deploy --count 30 --seed 8 --kubernetes 1.30 --to json").clean();
    assert_eq!(HashSet::<&str>::from_iter(text([json, next].concat()).lines()).len(), 60);
}

#[test]
fn a_corpus_has_each_object_in_every_format() {
    let folder = tempfile::tempdir().unwrap();
    let corpus = folder.path().join("new");
    generate(&format!("Node --wild --count 3 --seed 5 --corpus {}", corpus.display())).clean();
    assert_eq!(corpus.read_dir().unwrap().count(), 12);
    let read = |extension| std::fs::read(corpus.join(format!("node-5-2.{extension}"))).unwrap();
    for extension in ["pb", "yaml", "cbor"] {
        assert_eq!(text(convert("json", &read(extension)).clean()), text(read("json")));
    }
}

#[test]
fn what_cannot_be_made_is_refused_with_the_reason() {
    generate("Node").refused("only --wild");
    generate("ResourceClaim --kubernetes 1.24").refused("1.24 does not serve");
    generate("pod.spec").refused("is a field");
    generate("Pdo").refused("Pod");
}
