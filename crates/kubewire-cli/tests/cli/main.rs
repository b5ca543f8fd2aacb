//! Runs the binary as a user would.

#[path = "../../../../tests/support/yaml_lists.rs"]
mod yaml_lists;

mod check;
mod chunks;
mod convert;
mod damage;
mod dumps;
mod etcdctl;
mod explain;
mod files;
mod generate;
mod inspect;
mod interface;
mod lists;
mod snapshots;

use std::io::{Read, Write};
use std::path::Path;
use std::process::{Child, Command, Stdio};

const FORMATS: [&str; 4] = ["json", "protobuf", "yaml", "cbor"];

struct Outcome {
    code: i32,
    stdout: Vec<u8>,
    stderr: String,
}

impl Outcome {
    /// The output of a run that must have had nothing to say.
    #[track_caller]
    fn clean(self) -> Vec<u8> {
        assert_eq!((self.code, self.stderr.as_str()), (0, ""));
        self.stdout
    }

    /// Checks that the input was refused without output, and for the reason in `cause`.
    #[track_caller]
    fn refused(self, cause: &str) {
        assert!(self.stderr.contains(cause), "{}", self.stderr);
        assert_eq!((self.code, self.stdout.len()), (1, 0), "{}", self.stderr);
    }

    /// The output of a run that must have had one error for each of `causes`, in order.
    #[track_caller]
    fn despite(self, causes: &[&str]) -> Vec<u8> {
        assert_eq!((self.code, self.stderr.lines().count()), (1, causes.len()), "{}", self.stderr);
        for (line, cause) in self.stderr.lines().zip(causes) {
            assert!(line.contains(cause), "{}", self.stderr);
        }
        self.stdout
    }
}

fn start(arguments: &[&str]) -> Child {
    let mut command = Command::new(env!("CARGO_BIN_EXE_kubewire"));
    command.args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    command.spawn().unwrap()
}

fn run(arguments: &[&str], input: &[u8]) -> Outcome {
    let mut child = start(arguments);
    let mut stdin = child.stdin.take().unwrap();
    let output = std::thread::scope(|scope| {
        // The program may stop reading at a fault.
        scope.spawn(move || drop(stdin.write_all(input)));
        child.wait_with_output().unwrap()
    });
    let stderr = String::from_utf8(output.stderr).unwrap();
    Outcome { code: output.status.code().unwrap(), stdout: output.stdout, stderr }
}

fn convert(format: &str, input: &[u8]) -> Outcome {
    run(&["convert", "--to", format], input)
}

fn convert_lossy(format: &str, input: &[u8]) -> Outcome {
    run(&["convert", "--lossy", "--to", format], input)
}

fn capture_path(name: &str) -> String {
    format!("{}/../../testdata/captures/{name}", env!("CARGO_MANIFEST_DIR"))
}

fn capture(name: &str) -> Vec<u8> {
    let (bytes, mut unzipped) = (std::fs::read(capture_path(name)).unwrap(), Vec::new());
    if Path::new(name).extension().is_some_and(|extension| extension == "gz") {
        flate2::read::GzDecoder::new(&bytes[..]).read_to_end(&mut unzipped).unwrap();
        return unzipped;
    }
    bytes
}

fn dump(name: &str) -> Vec<u8> {
    capture(&format!("../dumps/{name}"))
}

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

fn text(bytes: Vec<u8>) -> String {
    String::from_utf8(bytes).unwrap()
}

#[test]
fn bad_usage_exits_with_2() {
    let usages: [&[&str]; 4] =
        [&[], &["convert"], &["convert", "--to", "xml"], &["convert", "--to", "yaml", "--pretty"]];
    for arguments in usages {
        assert_eq!(run(arguments, b"").code, 2, "{arguments:?}");
    }
}

#[test]
fn kinds_and_completions_are_printed() {
    let kinds = text(run(&["kinds"], b"").clean());
    let job = ["batch/v1", "Job", "jobs", "Namespaced"];
    assert!(kinds.lines().any(|line| line.split_whitespace().eq(job)));
    assert!(text(run(&["completions", "bash"], b"").clean()).contains("--strict"));
}
