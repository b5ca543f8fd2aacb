//! A blocking client of the throwaway server. It runs curl, which `scripts/live` needs anyway, so
//! that the other tests do not wait for a TLS library to build.

use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, ChildStdout, Command, Stdio};

use kubewire::api::core::v1::Namespace;
use kubewire::{Decode, Decoder, Encode, Encoder, Format, MediaType, Resource};

use crate::support::assert_same_bytes;

pub fn variable(name: &str) -> String {
    std::env::var(name).unwrap_or_else(|_| panic!("{name} is not set: run this with scripts/live"))
}

/// A request that is made as `admin`, and asks for protobuf, unless it is told otherwise.
pub struct Request {
    method: &'static str,
    url: String,
    token: Option<String>,
    accept: String,
    body: Option<(&'static str, Vec<u8>)>,
}

pub fn request(method: &'static str, path: &str) -> Request {
    Request {
        method,
        url: variable("KUBEWIRE_LIVE_URL") + path,
        token: Some(variable("KUBEWIRE_LIVE_TOKEN")),
        accept: MediaType::accept([Format::Protobuf]),
        body: None,
    }
}

pub fn get(path: &str) -> Request {
    request("GET", path)
}

/// A call of etcd's JSON gateway.
pub fn etcd(path: &str, json: String) -> Request {
    Request {
        method: "POST",
        url: variable("KUBEWIRE_LIVE_ETCD") + path,
        token: None,
        accept: MediaType::accept([Format::Json]),
        body: Some((Format::Json.media_type(), json.into())),
    }
}

impl Request {
    pub fn token(self, token: &str) -> Request {
        Request { token: Some(token.into()), ..self }
    }

    pub fn accept(self, wanted: impl Into<MediaType>) -> Request {
        self.accept_header(&MediaType::accept([wanted]))
    }

    pub fn accept_header(self, header: &str) -> Request {
        Request { accept: header.into(), ..self }
    }

    pub fn body(self, format: Format, object: &impl Encode) -> Request {
        let body = Encoder::new(format).to_vec(object).unwrap();
        Request { body: Some((format.media_type(), body)), ..self }
    }

    /// Returns once the headers have come.
    pub fn open(self) -> Stream {
        let mut command = Command::new("curl");
        command.args(["--disable", "--silent", "--show-error", "--include", "--no-buffer"]);
        command.args([
            "--globoff",
            "--noproxy",
            "*",
            "--max-time",
            "150",
            "--request",
            self.method,
        ]);
        // An apiserver indents JSON for curl.
        command.args(["--user-agent", "kubewire-tests", "--header", "Expect:"]);
        command.args(["--cacert", &variable("KUBEWIRE_LIVE_CA")]);
        command.args(["--header", &format!("Accept: {}", self.accept)]);
        if let Some(token) = &self.token {
            command.args(["--header", &format!("Authorization: Bearer {token}")]);
        }
        if let Some((content_type, _)) = &self.body {
            command.args(["--header", &format!("Content-Type: {content_type}")]);
            command.args(["--data-binary", "@-"]);
        }
        command.arg(&self.url).stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut curl = command.spawn().expect("curl is needed");
        curl.stdin.take().unwrap().write_all(&self.body.unwrap_or_default().1).unwrap();
        let body = BufReader::new(curl.stdout.take().unwrap());
        let mut stream = Stream { code: 0, content_type: String::new(), body, curl };
        stream.read_headers();
        stream
    }

    pub fn send(self) -> Reply {
        let mut stream = self.open();
        let mut body = Vec::new();
        stream.read_to_end(&mut body).unwrap();
        assert!(stream.curl.wait().unwrap().success(), "curl failed");
        Reply { code: stream.code, content_type: stream.content_type.clone(), body }
    }
}

/// A reply whose body is still coming.
pub struct Stream {
    pub code: u16,
    pub content_type: String,
    body: BufReader<ChildStdout>,
    curl: Child,
}

impl Stream {
    fn read_headers(&mut self) {
        let mut lines = (&mut self.body).lines().map(Result::unwrap);
        let status_line = lines.next().expect("the server did not answer");
        self.code = status_line.split(' ').nth(1).unwrap().parse().unwrap();
        for line in lines.take_while(|line| !line.is_empty()) {
            let (name, value) = line.split_once(':').unwrap();
            if name.eq_ignore_ascii_case("content-type") {
                self.content_type = value.trim().into();
            }
        }
    }
}

impl Read for Stream {
    fn read(&mut self, buffer: &mut [u8]) -> std::io::Result<usize> {
        self.body.read(buffer)
    }
}

impl Drop for Stream {
    fn drop(&mut self) {
        let _may_have_ended = self.curl.kill();
        let _ = self.curl.wait();
    }
}

pub struct Reply {
    pub code: u16,
    pub content_type: String,
    pub body: Vec<u8>,
}

impl Reply {
    pub fn try_read<T: Decode>(&self) -> kubewire::Result<T> {
        Decoder::new().decode_body(&self.content_type, &self.body)
    }

    #[track_caller]
    pub fn read<T: Decode>(&self) -> T {
        assert!(self.code < 300, "{}: {}", self.code, self.body.escape_ascii());
        self.try_read().unwrap()
    }
}

/// Sends an object as protobuf, and reads the reply as protobuf.
#[track_caller]
pub fn send<R: Resource>(method: &'static str, path: &str, object: &R) -> R {
    request(method, path).body(Format::Protobuf, object).send().read()
}

/// Gets an object in both formats, and checks that the protobuf gives the server's JSON.
#[track_caller]
pub fn get_both<R: Resource>(path: &str) -> R {
    let (object, json) = (get(path).send().read::<R>(), get(path).accept(Format::Json).send());
    assert_same_bytes(&kubewire::json::to_vec(&object), &json.body, path);
    assert_same_bytes(&kubewire::json::to_vec(&json.read::<R>()), &json.body, path);
    object
}

/// An object from a manifest that has no field which the schema lacks.
#[track_caller]
pub fn manifest<T: Decode>(yaml: &str) -> T {
    Decoder::new().strict(true).decode_as(Format::Yaml, yaml.as_bytes()).unwrap()
}

/// Makes a namespace, and gives its name.
pub fn new_namespace(purpose: &str) -> String {
    let namespace = manifest(&format!("metadata: {{generateName: kubewire-{purpose}-}}"));
    send::<Namespace>("POST", "/api/v1/namespaces", &namespace).metadata.name.to_string()
}

/// Waits for what the server does in the background, such as taking up a new role.
#[track_caller]
pub fn eventually<T>(what: &str, mut attempt: impl FnMut() -> Option<T>) -> T {
    for _ in 0..300 {
        match attempt() {
            Some(value) => return value,
            None => std::thread::sleep(std::time::Duration::from_millis(200)),
        }
    }
    panic!("waited in vain for {what}");
}
