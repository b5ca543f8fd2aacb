//! What the real etcdctl prints, for values in the etcd of `scripts/live`.

use std::io::{Read, Write};
use std::process::{Command, Stdio};

use crate::dumps::{map, map_in};
use crate::{Outcome, run, text};

fn command(arguments: &[&str]) -> Command {
    let variable = |name| {
        std::env::var(name).unwrap_or_else(|_| panic!("{name} is not set: use scripts/live"))
    };
    let mut command = Command::new(variable("KUBEWIRE_LIVE_ETCDCTL"));
    command.env_clear().args(["--endpoints", &variable("KUBEWIRE_LIVE_ETCD")]).args(arguments);
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
    command
}

fn etcdctl(arguments: &[&str], input: &[u8]) -> Vec<u8> {
    let mut child = command(arguments).spawn().unwrap();
    child.stdin.take().unwrap().write_all(input).unwrap();
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success(), "{arguments:?}");
    output.stdout
}

/// Gives the revision.
fn put(key: &str, value: &[u8]) -> String {
    let reply: serde_json::Value =
        serde_json::from_slice(&etcdctl(&["put", key, "-w", "json"], value)).unwrap();
    reply["header"]["revision"].to_string()
}

fn convert_keys(prefix: &str, input: &[u8]) -> Outcome {
    run(&["convert", "--to", "json", "--key", prefix], input)
}

#[test]
#[ignore = "needs scripts/live"]
fn live_every_form_of_get_and_a_snapshot_give_the_live_objects() {
    put("/get/gone", &map_in("protobuf", "gone"));
    put("/get/b", &map_in("protobuf", "old"));
    for (name, format) in [("a", "json"), ("b", "protobuf"), ("c", "cbor"), ("d", "json")] {
        put(&format!("/get/{name}"), &map_in(format, name));
    }
    etcdctl(&["del", "/get/gone"], b"");
    let expected = ["a", "b", "c", "d"].map(map).concat();
    for form in ["simple", "json", "protobuf"] {
        let dump = etcdctl(&["get", "--prefix", "/get/", "-w", form], b"");
        assert_eq!(text(convert_keys("/get/", &dump).clean()), expected, "{form}");
    }
    let values = etcdctl(&["get", "--prefix", "/get/", "--print-value-only"], b"");
    assert_eq!(text(crate::convert("json", &values).clean()), expected);

    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("backup.db");
    etcdctl(&["snapshot", "save", path.to_str().unwrap()], b"");
    assert_eq!(text(convert_keys("/get/", &std::fs::read(path).unwrap()).clean()), expected);
}

#[test]
#[ignore = "needs scripts/live"]
fn live_a_deleted_object_comes_back_from_del_and_from_watch() {
    for form in ["simple", "json", "protobuf"] {
        let (prefix, key) = (format!("/{form}/"), format!("/{form}/a"));
        let since = put(&key, &map_in("protobuf", "a"));
        let deleted = etcdctl(&["del", &key, "--prev-kv", "-w", form], b"");
        assert_eq!(text(convert_keys(&prefix, &deleted).clean()), map("a"), "{form}");
        put(&format!("{prefix}last"), &map_in("json", "last"));

        let mut watch =
            command(&["watch", "--prefix", &prefix, "--rev", &since, "--prev-kv", "-w", form])
                .spawn()
                .unwrap();
        let (mut events, mut chunk) = (Vec::new(), [0; 4096]);
        let output = loop {
            let len = watch.stdout.as_mut().unwrap().read(&mut chunk).unwrap();
            events.extend_from_slice(&chunk[..len]);
            let outcome = convert_keys(&prefix, &events);
            if len == 0 || outcome.code == 0 && outcome.stdout.ends_with(map("last").as_bytes()) {
                break outcome.stdout;
            }
        };
        watch.kill().and_then(|()| watch.wait()).unwrap();
        assert_eq!(text(output), map("a").repeat(2) + &map("last"), "{form}");
    }
}
