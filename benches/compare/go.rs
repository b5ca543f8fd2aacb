//! Kubernetes' Go code as a peer: `oracle bench` in a child process.

use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdout, Command, Stdio};

use kubewire::Format;
use serde_json::{Value, json};

/// A controller has about this much, and Go then collects far less often.
const LIVE_HEAP_MB: usize = 200;

pub struct Go {
    child: Child,
    replies: BufReader<ChildStdout>,
    payload_file: PathBuf,
    /// The last time without the live heap, until its row takes it.
    pub with_small_heap: Option<f64>,
}

impl Go {
    /// Starts the oracle in `KUBEWIRE_ORACLE`, or else builds it.
    pub fn start() -> Go {
        let scratch = Path::new(env!("CARGO_TARGET_TMPDIR"));
        let oracle = std::env::var_os("KUBEWIRE_ORACLE").map(PathBuf::from).unwrap_or_else(|| {
            let oracle = scratch.join("oracle");
            let mut build = Command::new("go");
            build.current_dir(crate::support::root().join("oracle")).args(["build", "-o"]);
            assert!(build.arg(&oracle).status().expect("the benchmark needs Go").success());
            oracle
        });
        let mut command = Command::new(oracle);
        command.arg("bench").stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut child = command.spawn().expect("the oracle starts");
        let replies = BufReader::new(child.stdout.take().expect("piped"));
        Go { child, replies, payload_file: scratch.join("payload"), with_small_heap: None }
    }

    fn ask(
        &mut self,
        operation: &str,
        format: Format,
        payload: &[u8],
        heap_mb: usize,
        figure: &str,
    ) -> f64 {
        std::fs::write(&self.payload_file, payload).expect("the payload is saved");
        let format = format.to_string().to_lowercase();
        let request = json!({"op": operation, "file": self.payload_file, "format": format, "budgetMs": 450, "liveHeapMb": heap_mb});
        writeln!(self.child.stdin.as_ref().expect("piped"), "{request}").expect("the oracle runs");
        let mut line = String::new();
        self.replies.read_line(&mut line).expect("the oracle answers");
        let reply: Value = serde_json::from_str(&line).expect("the oracle answers in JSON");
        reply[figure].as_f64().unwrap_or_else(|| panic!("the oracle said {line}"))
    }

    /// Microseconds for one operation, after a warm-up through several collections.
    pub fn time(&mut self, operation: &str, format: Format, payload: &[u8]) -> f64 {
        let [small, large] = [0, LIVE_HEAP_MB]
            .map(|mb| self.ask(operation, format, payload, mb, "nsPerOp") / 1000.0);
        self.with_small_heap = Some(small);
        large
    }

    /// The live bytes of the decoded value.
    pub fn heap(&mut self, protobuf: &[u8]) -> f64 {
        self.ask("heap", Format::Protobuf, protobuf, 0, "heapBytes")
    }
}

impl Drop for Go {
    fn drop(&mut self) {
        drop(self.child.stdin.take());
        let _ = self.child.wait();
    }
}
