//! Whatever is cut from a file or changed in it, no data is taken for an object or shown in a message.

use base64::prelude::{BASE64_STANDARD, Engine};
use fastrand::Rng;
use serde_json::json;

use crate::dumps::pairs;
use crate::{FORMATS, convert, run, text};

const GHOST: &str = r#"{"kind":"Namespace","apiVersion":"v1","metadata":{"name":"ghost"}}"#;
/// In every line of the private key.
const SECRET: &str = "S3CR3T";

/// ConfigMaps that hold objects in every format, a dump of etcd, and a private key.
fn holders(random: &mut Rng) -> Vec<String> {
    let ghosts = FORMATS.map(|format| convert(format, GHOST.as_bytes()).clean());
    let binary = [
        &b"\n"[..],
        &ghosts[1],
        b"\n",
        &ghosts[3],
        b"\n",
        &pairs(&[("/registry/ghost", &ghosts[1])]),
    ]
    .concat();
    let manifests =
        format!("# all\n---\n{0}---\n{0}---\n{GHOST}\n{GHOST}\n", text(ghosts[2].clone()));
    let holder = |index| {
        let mut line =
            || format!("/{SECRET}{}\n", String::from_iter((0..57).map(|_| random.alphanumeric())));
        let key =
            format!("-----BEGIN PRIVATE KEY-----\n{}{}-----END PRIVATE KEY-----\n", line(), line());
        json!({
            "kind": "ConfigMap", "apiVersion": "v1", "metadata": {"name": format!("holder{index}")},
            "data": {"all.yaml": manifests, "tls.key": key},
            "binaryData": {"dump": BASE64_STANDARD.encode(&binary)},
        })
        .to_string()
    };
    (0..3).map(holder).collect()
}

fn files(holders: &[String]) -> Vec<Vec<u8>> {
    let all = holders.join("\n");
    let events = holders
        .iter()
        .map(|it| format!("{{\"type\":\"ADDED\",\"object\":{it}}}\n"))
        .collect::<String>();
    let mut files = vec![run(&["convert", "--to", "json", "--pretty"], all.as_bytes()).stdout];
    for format in FORMATS {
        files.extend([&all, &events].map(|input| convert(format, input.as_bytes()).stdout));
        let values =
            Vec::from_iter(holders.iter().map(|it| convert(format, it.as_bytes()).clean()));
        files.push(pairs(&Vec::from_iter(
            values.iter().map(|value| ("/registry/configmaps/a", &value[..])),
        )));
        files.push(values.join(&b'\n'));
    }
    files
}

#[test]
fn data_is_neither_written_as_an_object_nor_shown() {
    let cases = std::env::var("KUBEWIRE_INPUTS").map_or(600, |count| count.parse().unwrap());
    let mut random = Rng::with_seed(21);
    let (files, mut written) = (files(&holders(&mut random)), 0);
    for _ in 0..cases {
        let mut input = random.choice(&files).unwrap().clone();
        // The start of an object holds the lengths that matter most.
        let at = if random.u8(..4) == 0 { random.usize(..60) } else { random.usize(..input.len()) };
        match random.u8(..5) {
            0 => input.truncate(at),
            1 => input.insert(at, b'\n'),
            2 => drop(input.remove(at)),
            _ => input[at] = random.u8(..),
        }
        let from: &[&str] = if random.u8(..6) == 0 { &["--from", "json"] } else { &[] };
        let outcome = run(&[&["convert", "--lossy", "--to", "json"], from].concat(), &input);
        let shown = format!("{}\n{}", outcome.stderr, input.escape_ascii());
        assert!(outcome.code < 2 && !outcome.stderr.contains(SECRET), "{shown}");
        assert!(!outcome.stderr.contains("ghost"), "{shown}");
        for line in String::from_utf8_lossy(&outcome.stdout).lines() {
            let object: serde_json::Value = serde_json::from_str(line).unwrap();
            assert_ne!(object["metadata"]["name"], "ghost", "{shown}");
            written += 1;
        }
    }
    assert!(written > cases, "{written}");
}
