//! Snapshots of etcd.

use std::io::Write;

use crate::{capture_path, convert, convert_lossy, dump, run, text};

const PAGE: usize = 4096;

#[test]
fn a_snapshot_gives_its_live_objects_in_key_order() {
    let (snapshot, expected) = (dump("etcd-snapshot.db.gz"), dump("etcd-objects.json.gz"));
    let mut member = tempfile::NamedTempFile::new().unwrap();
    member.write_all(&snapshot[..snapshot.len() / PAGE * PAGE]).unwrap();
    for path in
        [&capture_path("../dumps/etcd-snapshot.db.gz"), member.path().to_str().unwrap(), "-"]
    {
        assert!(run(&["convert", "--to", "json", path], &snapshot).clean() == expected, "{path}");
    }
    let namespaces =
        text(run(&["convert", "-t", "json", "--key", "/registry/namespaces/"], &snapshot).clean());
    let expected = text(expected);
    assert!(
        namespaces
            .lines()
            .eq(expected.lines().filter(|it| it.starts_with(r#"{"kind":"Namespace""#)))
    );

    let usage = text(run(&["inspect"], &snapshot).clean());
    let row =
        |name| usage.lines().find(|line| line.ends_with(name)).unwrap().split_whitespace().next();
    assert_eq!(row("in all"), Some(&*expected.lines().count().to_string()));
    assert_eq!(row("v1 Namespace"), Some(&*namespaces.lines().count().to_string()));
    let outcome = run(&["check", "--kubernetes", "1.24"], &snapshot);
    assert!(outcome.stderr.is_empty() && text(outcome.stdout).contains(r#"key "/registry/"#));
}

#[test]
fn a_damaged_page_is_named_and_brings_back_no_old_object() {
    let (snapshot, expected) = (dump("etcd-snapshot.db.gz"), text(dump("etcd-objects.json.gz")));
    let member = &snapshot[..snapshot.len() / PAGE * PAGE];
    let (mut random, mut named) = (fastrand::Rng::with_seed(21), 0);
    let is_a_start =
        |page: &usize| member[page * PAGE..].starts_with(&(*page as u64).to_le_bytes());
    for page in (1..member.len() / PAGE).filter(is_a_start) {
        let mut damaged = member.to_vec();
        let start = page * PAGE + random.usize(..12);
        random.fill(&mut damaged[start..][..40]);
        let outcome = convert("json", &damaged);
        let output = text(outcome.stdout);
        assert!(output.lines().all(|line| expected.contains(line)), "page {page}");
        if outcome.code == 0 {
            assert!(output == expected, "page {page}");
            continue;
        }
        assert!(outcome.stderr.contains(&format!("page {page} ")), "{page}: {}", outcome.stderr);
        if named == 5 {
            assert!(
                outcome.stderr.contains("--lossy")
                    && convert_lossy("json", &damaged).stdout.len() > output.len()
            );
        }
        named += 1;
    }
    assert!(named > 10, "{named}");
    assert!(convert("json", &member[..3 * PAGE]).stderr.contains("beyond the end of the file"));

    let mut changed = snapshot.clone();
    changed[3 * PAGE - 1] ^= 1;
    assert!(convert("json", &changed).stderr.contains("SHA-256"));
}

#[test]
fn a_page_of_zeros_within_a_value_is_damage() {
    let (snapshot, expected) = (dump("etcd-snapshot.db.gz"), text(dump("etcd-objects.json.gz")));
    let member = &snapshot[..snapshot.len() / PAGE * PAGE];
    let goes_on = |page: &usize| {
        let bytes = &member[page * PAGE..][..PAGE];
        bytes.iter().all(|&byte| byte == b'\n' || byte.is_ascii() && !byte.is_ascii_control())
    };
    let mut named = 0;
    for page in (2..member.len() / PAGE).filter(goes_on).step_by(6) {
        let mut damaged = member.to_vec();
        damaged[page * PAGE..][..PAGE].fill(0);
        let outcome = convert("json", &damaged);
        named += usize::from(outcome.stderr.contains(&format!("page {page} ")));
        assert!(text(outcome.stdout).lines().all(|line| expected.contains(line)), "page {page}");
    }
    assert!(named > 0);
}
