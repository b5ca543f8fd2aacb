//! Puts generated cases to the program in `oracle/helpers`, and counts how they come out.

use std::collections::BTreeMap;
use std::fmt::{Debug, Display};
use std::io::{BufRead, BufReader, Write};
use std::path::PathBuf;
use std::process::{ChildStdin, ChildStdout, Command, Stdio};
use std::sync::LazyLock;

use kubewire::Message;
use serde_json::Value;

use crate::support::root;

const FAILURES_SHOWN: usize = 10;

static PROGRAM: LazyLock<PathBuf> = LazyLock::new(|| {
    let program = PathBuf::from(env!("CARGO_TARGET_TMPDIR")).join("helpers-oracle");
    let mut go = Command::new("go");
    go.current_dir(root().join("oracle/helpers")).args(["build", "-o"]).arg(&program);
    assert!(go.status().expect("these tests need Go").success(), "oracle/helpers does not build");
    program
});

pub struct Run {
    pub rng: fastrand::Rng,
    requests: ChildStdin,
    replies: BufReader<ChildStdout>,
    last_request: String,
    outcomes: BTreeMap<String, u64>,
    failures: Vec<String>,
}

/// Runs `case` many times. Fails on any difference, and unless each of `outcomes` came up.
pub fn compare(outcomes: &[&str], mut case: impl FnMut(&mut Run)) {
    let setting = |name, default| std::env::var(name).map_or(default, |it| it.parse().expect(name));
    let cases: u64 = setting("KUBEWIRE_CASES", 3000);
    let mut oracle =
        Command::new(&*PROGRAM).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let mut run = Run {
        rng: fastrand::Rng::with_seed(setting("KUBEWIRE_SEED", 0)),
        requests: oracle.stdin.take().unwrap(),
        replies: BufReader::new(oracle.stdout.take().unwrap()),
        last_request: String::new(),
        outcomes: BTreeMap::new(),
        failures: Vec::new(),
    };
    (0..cases).for_each(|_| case(&mut run));
    drop(run.requests);
    assert!(oracle.wait().unwrap().success());

    let test = std::thread::current();
    println!("{}: {cases} cases, {:#?}", test.name().unwrap_or_default(), run.outcomes);
    run.failures.sort_by_key(String::len);
    run.failures.iter().take(FAILURES_SHOWN).for_each(|failure| println!("{failure}\n"));
    assert!(run.failures.is_empty(), "{} differences from Go", run.failures.len());
    for outcome in outcomes {
        assert!(run.outcomes.contains_key(*outcome), "no case came out as {outcome:?}");
    }
}

impl Run {
    /// Go's answer, or why it refuses.
    pub fn ask(&mut self, request: Value) -> Result<Value, String> {
        self.last_request = format!("{request}\n");
        self.requests.write_all(self.last_request.as_bytes()).unwrap();
        let mut line = String::new();
        self.replies.read_line(&mut line).unwrap();
        let reply: Value = serde_json::from_str(&line).expect("the oracle has ended");
        assert!(reply["error"].is_null(), "the oracle failed: {line} on {request}");
        reply["refused"].as_str().map(str::to_owned).map_or(Ok(reply), Err)
    }

    pub fn count(&mut self, outcome: impl Display) {
        *self.outcomes.entry(outcome.to_string()).or_default() += 1;
    }

    pub fn differ(&mut self, ours: impl Debug, gos: impl Debug) {
        self.failures.push(format!("{}ours: {ours:?}\nGo's: {gos:?}", self.last_request));
    }

    pub fn agree<T: PartialEq + Debug>(&mut self, ours: T, gos: T) {
        if ours != gos {
            self.differ(ours, gos);
        }
    }

    /// Compares `ours` with a member of Go's reply, and counts it under that name.
    pub fn agree_on(&mut self, name: &str, ours: bool, reply: &Value) {
        self.agree(Some(ours), reply[name].as_bool());
        self.count(format_args!("{name}: {ours}"));
    }

    /// The two results, if neither side refuses. It is a difference if only one does.
    pub fn both<T: Debug>(
        &mut self,
        ours: kubewire::Result<T>,
        gos: Result<Value, String>,
    ) -> Option<(T, Value)> {
        match (ours, gos) {
            (Ok(ours), Ok(gos)) => return Some((ours, gos)),
            (Err(_), Err(_)) => self.count("refused"),
            (ours, gos) => self.differ(ours, gos.map(|reply| reply.to_string())),
        }
        None
    }
}

#[track_caller]
pub fn read<T: Message>(json: &Value) -> T {
    kubewire::json::from_slice(json.to_string().as_bytes()).unwrap()
}

/// An object as Go holds it, whichever of its fields were given.
pub fn gos_json(object: &impl kubewire::Message) -> Value {
    serde_json::from_slice(&kubewire::json::to_vec(object)).unwrap()
}
