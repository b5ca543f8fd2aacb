use crate::{capture, convert, run, text};

#[test]
fn the_tree_has_offsets_numbers_names_and_values() {
    let pod = b"k8s\0\n\x09\n\x02v1\x12\x03Pod\x12\x09\n\x05\n\x03a\x1bb\x78\x01\n";
    let tree = text(run(&["inspect", "--show-secrets"], pod).clean());
    let lines: Vec<&str> = tree.lines().collect();
    assert_eq!(
        lines[5..],
        [
            "      17      1 metadata: ObjectMeta, 7 bytes",
            r#"      19        1 name: "a\u{1b}b""#,
            "      24      15 (unknown): 1",
        ]
    );
}

#[test]
fn damage_is_shown_after_all_that_can_be_read() {
    let outcome = run(&["inspect"], &capture("job.pb")[..200]);
    let tree = text(outcome.stdout);
    assert!(tree.contains(r#"3 namespace: "demo""#), "{tree}");
    assert!(tree.lines().last().unwrap().contains("!! truncated"), "{tree}");
    assert!(outcome.code == 1 && outcome.stderr.contains("standard input: truncated"));
    run(&["inspect"], &capture("job.json")).refused("not Kubernetes protobuf");
}

#[test]
fn a_watch_is_shown_frame_by_frame() {
    let tree = text(run(&["inspect"], &capture("watch-changes.pb")).clean());
    assert!(tree.contains(r#"1 type: "DELETED""#), "{tree}");
}

#[test]
fn secrets_are_hidden_unless_asked_for() {
    let secret = convert("protobuf", b"kind: Secret\napiVersion: v1\ndata: {a: aHVudGVy}").clean();
    assert!(!text(run(&["inspect"], &secret).clean()).contains("hunter"));
    assert!(text(run(&["inspect", "--show-secrets"], &secret).clean()).contains("hunter"));
}
