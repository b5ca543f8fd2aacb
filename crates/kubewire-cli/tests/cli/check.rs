//! `kubewire check`, and the older releases that it knows.

use std::io::Write;

use crate::{FORMATS, Outcome, capture_path, convert, run, start, text};

const POD: &str = r#"{"kind":"Pod","apiVersion":"v1","metadata":{"name":"web"},"spec":{"containers":[{"name":"a","image":"a"}],"hostnameOverride":"w"}}"#;
const FINDING: &str = r#"v1 Pod "web": spec.hostnameOverride is only in Kubernetes 1.34 and later"#;

fn check(release: &str, input: &[u8]) -> Outcome {
    run(&["check", "--kubernetes", release], input)
}

/// What is listed for 1.30, without the name of the input.
#[track_caller]
fn findings(input: &[u8]) -> Vec<String> {
    let outcome = check("1.30", input);
    assert_eq!((outcome.code, &*outcome.stderr), (1, ""));
    let output = text(outcome.stdout);
    let (lines, counts) = output.trim_end().rsplit_once('\n').unwrap();
    assert!(counts.contains(&format!(": {} problem", lines.lines().count())), "{counts}");
    lines.lines().map(|line| line.split_once(": ").unwrap().1.to_owned()).collect()
}

#[test]
fn an_object_in_any_format() {
    for format in FORMATS {
        let pod = convert(format, POD.as_bytes()).clean();
        let line = match format {
            "json" => "line 1: ",
            "yaml" => "line 10: ",
            _ => "",
        };
        assert_eq!(findings(&pod), [format!("{line}{FINDING}")]);
        let counts = "checked 1 object, 0 of kinds without rules: 0 problems\n";
        assert_eq!(text(check("1.34", &pod).clean()), counts);
    }
}

#[test]
fn a_manifest_of_several_documents() {
    let manifest = "apiVersion: example.com/v1\nkind: Widget\n---\n\
                    apiVersion: policy/v1beta1\nkind: PodSecurityPolicy\nmetadata: {name: open}\n---\n\
                    apiVersion: v1\nkind: Pod\nmetadata: {name: a}\nspec:\n  containers: [{name: a, image: a}]\n  hostUser: true\n";
    let found = findings(manifest.as_bytes());
    let policy = r#"line 4: policy/v1beta1 PodSecurityPolicy "open": the kind is only in Kubernetes 1.24 and earlier"#;
    assert_eq!((found.len(), &*found[0]), (2, policy));
    assert!(
        found[1].starts_with(r#"line 13: v1 Pod "a": spec.hostUser is not in the schema"#),
        "{found:?}"
    );
}

#[test]
fn a_watch_in_any_format() {
    let events = format!(r#"{{"type":"ADDED","object":{POD}}}"#).repeat(2);
    for format in FORMATS {
        let expected = [0, 1].map(|index| format!("event {index}: {FINDING}"));
        assert_eq!(findings(&convert(format, events.as_bytes()).clean()), expected, "{format}");
    }
}

#[test]
fn the_values_of_etcd() {
    let value = convert("protobuf", POD.as_bytes()).clean();
    let entry = [b"/registry/pods/default/web\n", &*value, b"\n"].concat();
    assert_eq!(findings(&entry.repeat(2)), [FINDING; 2]);
}

#[test]
fn big_and_small_lists_give_the_same_lines() {
    for (kind, padding) in [("PodList", 1), ("PodList", 2 << 20), ("List", 1), ("List", 2 << 20)] {
        let filler = POD.replace(
            r#""hostnameOverride":"w""#,
            &format!(r#""schedulerName":"{}""#, "x".repeat(padding)),
        );
        let list = format!(r#"{{"items":[{filler},{POD}],"kind":"{kind}","apiVersion":"v1"}}"#);
        assert_eq!(
            findings(&convert("protobuf", list.as_bytes()).clean()),
            [format!("items[1]: {FINDING}")]
        );
        let line = if padding == 1 { "line 1: " } else { "" };
        assert_eq!(findings(list.as_bytes()), [format!("{line}items[1]: {FINDING}")]);
    }
}

#[test]
fn a_servers_replies_suit_its_own_release() {
    let names =
        ["pods-500.pb.gz", "pods-500.json.gz", "resourceclaims.pb", "etcd-job.bin", "crd.pb.gz"];
    let paths = names.map(capture_path);
    let mut arguments = vec!["check", "--kubernetes", "1.34"];
    arguments.extend(paths.iter().map(String::as_str));
    assert!(
        text(run(&arguments, b"").clean()).ends_with(" 1 of kinds without rules: 0 problems\n")
    );
}

#[test]
fn bad_input_fails_and_the_rest_is_still_checked() {
    check("1.34", b"").refused("the input is empty");
    let outcome =
        check("1.30", format!(r#"{{"kind":"Pod","apiVersion":"v1","spec":1}}{POD}"#).as_bytes());
    assert!(outcome.code == 1 && outcome.stderr.contains("spec"), "{}", outcome.stderr);
    assert!(text(outcome.stdout).contains(FINDING));
}

#[test]
fn a_release_outside_the_schema_is_bad_usage() {
    let outcome = check("1.9", POD.as_bytes());
    assert!(outcome.code == 2 && outcome.stderr.contains("from 1.24 to"), "{}", outcome.stderr);
    assert_eq!(run(&["check"], POD.as_bytes()).code, 0);
}

#[test]
fn a_closed_pipe_does_not_hide_findings() {
    let mut child = start(&["check", "--kubernetes", "1.30"]);
    drop(child.stdout.take());
    child.stdin.take().unwrap().write_all(POD.as_bytes()).unwrap();
    assert_eq!(child.wait().unwrap().code(), Some(1));
}

#[test]
fn what_an_old_release_wrote_converts_strictly() {
    // A PodSecurityPolicy, whose metadata has the empty `clusterName` of 1.24.
    let body = b"k8s\0\x0a\x23\x0a\x0epolicy/v1beta1\x12\x11PodSecurityPolicy\x12\x07\x0a\x05\x0a\x01a\x7a\x00";
    let json = text(run(&["convert", "--strict", "--to", "json"], body).clean());
    assert!(json.contains(r#""metadata":{"name":"a"}"#), "{json}");
}

#[test]
fn manifests_that_once_got_wrong_answers() {
    let said = |name: &str| {
        let path = capture_path(&format!("../manifests/{name}"));
        let outcome = run(&["check", "--kubernetes", "1.34", &path], b"");
        (outcome.code, text(outcome.stdout))
    };
    for (name, words) in [
        ("unserved-alpha.yaml", "1.23 and earlier; use scheduling.k8s.io/v1 PriorityClass\n"),
        ("beta-off-by-default.yaml", "off unless the server enables it\n"),
        ("advice-ingressclass.yaml", "use networking.k8s.io/v1 IngressClass\n"),
        ("advice-deviceclass.yaml", "use resource.k8s.io/v1 DeviceClass\n"),
        (
            "typed-list-old-item.yaml",
            "line 4: items[0]: rbac.authorization.k8s.io/v1beta1 RoleBinding",
        ),
    ] {
        assert!(matches!(said(name), (1, output) if output.contains(words)), "{:?}", said(name));
    }
    assert_eq!([said("list-metadata.yaml").0, said("etcd-crd.json").0], [0, 0]);
}

#[test]
fn a_directory_gives_every_problem_with_its_line_as_json() {
    let folder = tempfile::tempdir().unwrap();
    let service = "# web\n---\napiVersion: v1\nkind: Service\nmetadata:\n  name: web\n  labels:\n    a.b/c: x y\nspec:\n  ports:\n  - port: 80800\n";
    let widget = "{apiVersion: example.com/v1, kind: Widget}";
    for (name, content) in
        [("a/web.YML", service), ("b.yaml", widget), ("notes.md", "x"), (".git/c.yaml", "x")]
    {
        let path = folder.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, content).unwrap();
    }
    let outcome = run(&["check", "--format", "json", folder.path().to_str().unwrap()], b"");
    assert_eq!((outcome.code, &*outcome.stderr), (1, ""));
    let lines: Vec<serde_json::Value> =
        text(outcome.stdout).lines().map(|it| it.parse().unwrap()).collect();
    let found =
        Vec::from_iter(lines[..2].iter().map(|it| {
            format!("{} {} {}", it["line"], it["path"].as_str().unwrap(), it["problem"])
        }));
    assert_eq!(
        found,
        [r#"8 metadata.labels["a.b/c"] "Malformed""#, r#"11 spec.ports[0].port "OutOfRange""#]
    );
    assert_eq!(
        lines[2..],
        [serde_json::json!({"objects": 2, "withoutRules": 1, "problems": 2, "unreadable": 0})]
    );
}

#[test]
fn an_alpha_kind_is_listed_once_it_is_no_longer_served() {
    let address = br#"{"apiVersion":"networking.k8s.io/v1alpha1","kind":"IPAddress"}"#;
    for release in ["1.31", "1.32"] {
        assert!(text(check(release, address).stdout).contains("only in Kubernetes 1.27 to 1.30"));
    }
}

#[test]
fn what_cannot_be_read_has_its_line_and_is_counted() {
    let map = "apiVersion: v1\n  kind: ConfigMap\n  metadata: {name: a}";
    let list = format!(
        "apiVersion: v1\nkind: List\nitems:\n- {map}\n- {map}\n  data:\n    a: 1\n---\nkind: [\n"
    );
    let output = text(check("1.34", list.as_bytes()).stdout);
    assert!(output.starts_with("standard input: line 11: items[1]: "), "{output}");
    assert!(
        output.ends_with(": 1 problem, and 1 unreadable\n") && !output.contains("column"),
        "{output}"
    );
}

#[test]
fn no_output_has_a_secret_or_a_command_to_a_terminal() {
    let secret = b"{apiVersion: v1, kind: Secret, metadata: {name: \"a\\u009b\"}, stringData: {password:hunter2}}";
    for layout in ["text", "json"] {
        let output = text(run(&["check", "--format", layout], secret).stdout);
        assert!(
            output.is_ascii() && output.contains("stringData") && !output.contains("hunter2"),
            "{output}"
        );
    }
}
