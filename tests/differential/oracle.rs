//! A client of `oracle serve`, whose protocol is in `oracle/README.md`. `fuzz/` shares this file.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Command, Stdio};

use base64::prelude::{BASE64_STANDARD, Engine};
use kubewire::Format;
use serde_json::Value;

pub struct Oracle {
    process: Child,
    pub replies: BufReader<ChildStdout>,
}

/// Bytes in some format, or why there are none.
pub type Output = Result<Vec<u8>, String>;

/// What Go makes of an input that it accepts.
#[derive(Default)]
pub struct Converted {
    pub strict_errors: Vec<String>,
    /// The distinctions that it has given up, if it was asked to.
    pub normalized: Vec<String>,
    pub outputs: Vec<Output>,
}

impl Converted {
    pub fn from_reply(reply: &Value, formats: &[Format]) -> Converted {
        let texts = |key: &str| {
            let list = reply[key].as_array().into_iter().flatten();
            list.map(|text| text.as_str().unwrap().to_owned()).collect()
        };
        Converted {
            strict_errors: texts("strictErrors"),
            normalized: texts("normalized"),
            outputs: formats.iter().map(|&format| output(reply, format)).collect(),
        }
    }
}

impl Oracle {
    pub fn start() -> Oracle {
        Oracle::with_command("serve")
    }

    pub fn with_command(command: &str) -> Oracle {
        let path = std::env::var_os("KUBEWIRE_ORACLE")
            .expect("set KUBEWIRE_ORACLE to the program that `go -C oracle build` makes");
        let mut process = Command::new(&path)
            .arg(command)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap_or_else(|error| panic!("cannot start {}: {error}", path.display()));
        let replies = BufReader::new(process.stdout.take().unwrap());
        Oracle { process, replies }
    }

    pub fn send(&mut self, bytes: &[u8]) {
        self.process.stdin.as_mut().unwrap().write_all(bytes).expect("the oracle has ended");
    }

    /// The reply, or why Go refuses the input.
    pub fn ask(&mut self, request: &Value) -> Result<Value, String> {
        let request = format!("{request}\n");
        self.send(request.as_bytes());
        let mut line = String::new();
        self.replies.read_line(&mut line).unwrap();
        let reply: Value = serde_json::from_str(&line).expect("the oracle has ended");
        assert!(reply["error"].is_null(), "the oracle failed: {line} on {request}");
        match reply["refused"].as_str() {
            Some(reason) => Err(reason.to_owned()),
            None => Ok(reply),
        }
    }
}

impl Drop for Oracle {
    fn drop(&mut self) {
        // Waiting closes its input, which ends it.
        let _already_reported = self.process.wait();
    }
}

pub fn format_name(format: Format) -> String {
    format.to_string().to_lowercase()
}

pub fn format_names(formats: &[Format]) -> Vec<String> {
    formats.iter().copied().map(format_name).collect()
}

pub fn to_base64(bytes: &[u8]) -> String {
    BASE64_STANDARD.encode(bytes)
}

/// The bytes of an output, or why Go cannot write them.
pub fn bytes_of(output: &Value) -> Output {
    match output["bytes"].as_str() {
        Some(text) => Ok(BASE64_STANDARD.decode(text).unwrap()),
        None => Err(output["error"].as_str().expect("an output").to_owned()),
    }
}

/// A reply's output in one format.
pub fn output(reply: &Value, format: Format) -> Output {
    bytes_of(&reply["outputs"][format_name(format)])
}
