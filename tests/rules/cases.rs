//! Generated cases from the program in `oracle/rules`. Other test programs share this file.

use std::collections::BTreeMap;
use std::io::{BufRead, BufReader, Write};
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::sync::LazyLock;

use kubewire::Object;

use crate::support::root;

static PROGRAM: LazyLock<PathBuf> = LazyLock::new(|| {
    let program = PathBuf::from(env!("CARGO_TARGET_TMPDIR")).join("rules-oracle");
    let mut go = Command::new("go");
    go.current_dir(root().join("oracle/rules")).args(["build", "-o"]).arg(&program);
    assert!(go.status().expect("these tests need Go").success(), "oracle/rules does not build");
    program
});

pub fn count(default: usize) -> usize {
    std::env::var("KUBEWIRE_CASES").map_or(default, |count| count.parse().unwrap())
}

/// What a command of the program prints for `count` cases.
pub fn for_each_line(command: &str, count: usize, mut take: impl FnMut(String)) {
    let seed = std::env::var("KUBEWIRE_SEED").unwrap_or("1".to_owned());
    let mut go = Command::new(&*PROGRAM);
    go.arg(command).arg(root().join("proto")).args([seed, count.to_string()]);
    let mut go = go.stdout(Stdio::piped()).spawn().unwrap();
    BufReader::new(go.stdout.take().unwrap()).lines().for_each(|line| take(line.unwrap()));
    assert!(go.wait().unwrap().success());
}

/// A line with the verdict on each object of this JSON.
#[allow(dead_code, reason = "only the tests of generated objects have their own")]
pub fn judge(objects: &[u8]) -> String {
    let mut go = Command::new(&*PROGRAM);
    go.arg("judge").arg(root().join("proto")).stdin(Stdio::piped()).stdout(Stdio::piped());
    let mut go = go.spawn().unwrap();
    go.stdin.take().unwrap().write_all(objects).unwrap();
    let output = go.wait_with_output().unwrap();
    assert!(output.status.success());
    String::from_utf8(output.stdout).unwrap()
}

/// How our verdicts compare with a judge's.
#[derive(Default)]
pub struct Tally {
    accepted: usize,
    refused: usize,
    found: usize,
    /// Each with how often it came, and an example.
    wrong: BTreeMap<String, (usize, String)>,
    missed: BTreeMap<String, (usize, String)>,
}

fn note(all: &mut BTreeMap<String, (usize, String)>, path: &str, example: String) {
    let end = Vec::from_iter(
        path.split(['[', ']']).step_by(2).flat_map(|it| it.split('.')).filter(|it| !it.is_empty()),
    );
    all.entry(end[end.len().saturating_sub(2)..].join(".")).or_insert((0, example)).0 += 1;
}

impl Tally {
    /// `cause` is the judge's reason, if it has refused the object.
    pub fn add(&mut self, object: &Object, cause: Option<&str>) {
        match (cause, object.validate().first()) {
            (None, None) => self.accepted += 1,
            (None, Some(problem)) => {
                note(&mut self.wrong, problem.path(), format!("{} {problem}", object.kind()))
            }
            (Some(cause), problem) => {
                self.refused += 1;
                self.found += usize::from(problem.is_some());
                if problem.is_none() {
                    note(
                        &mut self.missed,
                        cause.split(' ').next().unwrap(),
                        format!("{} {cause:.220}", object.kind()),
                    );
                }
            }
        }
    }

    pub fn assert_good(self, count: usize) {
        let Tally { accepted, refused, found, wrong, missed } = self;
        let mut missed = Vec::from_iter(missed.into_values());
        missed.sort_by(|a, b| b.cmp(a));
        missed.iter().take(40).for_each(|(times, cause)| println!("missed {times} times: {cause}"));
        println!("{accepted} accepted by both; {found} found of {refused} refused");
        assert!(wrong.is_empty(), "refused, though valid: {:#?}", wrong.values());
        assert!(accepted > count / 5 && refused > count / 5, "too few of one sort");
        assert!(found * 10 >= refused * 9, "under 90% were found");
    }
}
