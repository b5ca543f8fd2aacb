//! Each command, flag and value that the manual shows.

use crate::{convert, run};

const POD: &[u8] = br#"{"kind":"Pod","apiVersion":"v1"}"#;

#[test]
fn the_names_of_formats() {
    let names = [
        ("json", "JSON"),
        ("yaml", "yml"),
        ("protobuf", "pb"),
        ("protobuf", "proto"),
        ("cbor", "Cbor"),
    ];
    for (name, other) in names {
        assert_eq!(convert(other, POD).clean(), convert(name, POD).clean(), "{other}");
    }
}

#[test]
fn checking() {
    let map = br#"{"kind":"ConfigMap","apiVersion":"v1","metadata":{"name":"a"}}"#;
    assert!(run(&["check", "--kubernetes", "1.30", "-"], map).clean().ends_with(b"0 problems\n"));
    let cron_job = br#"{"kind":"CronJob","apiVersion":"batch/v1beta1"}"#;
    assert_eq!(run(&["check", "--kubernetes", "v1.30.2"], cron_job).code, 1);
}

#[test]
fn commands_and_flags() {
    let protobuf = convert("protobuf", POD).clean();
    for line in [
        "convert --to json --pretty --strict --output - -",
        "convert -t json -o - --lossy",
        "convert --from protobuf --to json",
        "inspect",
        "inspect --show-secrets -",
        "kinds",
        "completions bash",
        "completions elvish",
        "completions fish",
        "completions powershell",
        "completions zsh",
        "help convert",
        "--help",
        "-h",
        "--version",
        "-V",
    ] {
        let arguments: Vec<&str> = line.split(' ').collect();
        assert!(!run(&arguments, &protobuf).clean().is_empty(), "{line}");
    }
}

#[test]
fn explaining() {
    assert!(
        !run(&["explain", "hpa.spec", "--api-version", "autoscaling/v1"], b"").clean().is_empty()
    );
    assert_eq!(run(&["explain", "pod.nothing"], b"").code, 1);
}
