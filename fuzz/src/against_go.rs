//! The comparison of `tests/differential/`, with inputs from the fuzzer.

use std::collections::BTreeMap;
use std::io::Read;
use std::path::Path;
use std::sync::{LazyLock, Mutex};
use std::{env, fs, mem};

use kubewire::{Error, Format, Object};

use crate::allowed::with_small_exponents;
use crate::compare::{Agreement, BOTH, Case, Reading};
use crate::oracle::{Converted, Oracle};

/// Go accepts or refuses a protobuf or JSON payload as we do, and writes the same bytes.
pub fn differential(input: &[u8]) {
    static COMPARISON: LazyLock<Mutex<Comparison>> = LazyLock::new(Mutex::default);
    let is_unknown = |object: Object| !object.is_known();
    if !cfg!(feature = "full") && kubewire::from_slice(input).is_ok_and(is_unknown) {
        // Go has the groups that this build leaves out.
        return;
    }
    COMPARISON.lock().unwrap().add(with_small_exponents(input).into_owned());
}

fn case(input: &[u8]) -> Case<'_> {
    Case::new(if input.starts_with(b"k8s") { Format::Protobuf } else { Format::Json }, input)
}

type Batch = Vec<(Vec<u8>, Result<Reading, Error>)>;

/// We read each input at once, so that the fuzzer sees what it covers. Go gets them in batches, and
/// works on one while the next is filled.
struct Comparison {
    /// With one, as when an input is run again, its verdict comes before it returns.
    batch_size: usize,
    filling: Batch,
    sent: Batch,
    converter: Oracle,
    /// For the questions that a difference raises.
    oracle: Oracle,
    tally: BTreeMap<Agreement, u64>,
}

impl Default for Comparison {
    fn default() -> Comparison {
        Comparison {
            batch_size: env::var("KUBEWIRE_FUZZ_BATCH").map_or(1, |size| size.parse().unwrap()),
            filling: Batch::new(),
            sent: Batch::new(),
            converter: Oracle::with_command("batch"),
            oracle: Oracle::start(),
            tally: BTreeMap::new(),
        }
    }
}

impl Comparison {
    fn add(&mut self, input: Vec<u8>) {
        let ours = case(&input).read();
        self.filling.push((input, ours));
        if self.filling.len() < self.batch_size {
            return;
        }
        self.judge_sent();
        self.send();
        if self.batch_size == 1 {
            self.judge_sent();
        }
    }

    fn send(&mut self) {
        self.sent = mem::take(&mut self.filling);
        let mut request = Vec::from((self.sent.len() as u32).to_le_bytes());
        for (input, _) in &self.sent {
            request.extend((1 + input.len() as u32).to_le_bytes());
            request.push(if case(input).format == Format::Protobuf { b'p' } else { b'j' });
            request.extend_from_slice(input);
        }
        self.converter.send(&request);
    }

    fn judge_sent(&mut self) {
        let batch = mem::take(&mut self.sent);
        for (input, ours) in batch {
            let theirs = receive(&mut self.converter.replies);
            match case(&input).judge(ours, theirs, &mut self.oracle) {
                Ok(agreement) => *self.tally.entry(agreement).or_default() += 1,
                Err(difference) => report(&input, &difference),
            }
            let total: u64 = self.tally.values().sum();
            if total.is_multiple_of(100_000) {
                eprintln!("{total} comparisons: {:?}", self.tally);
            }
        }
    }
}

fn receive(replies: &mut impl Read) -> Result<Converted, String> {
    let mut converted = Converted::default();
    while converted.outputs.len() < BOTH.len() {
        let mut head = [0; 5];
        replies.read_exact(&mut head).expect("the oracle has ended");
        let [len @ .., letter] = head;
        let mut content = vec![0; u32::from_le_bytes(len) as usize - 1];
        replies.read_exact(&mut content).expect("the oracle has ended");
        let text = |bytes| String::from_utf8_lossy(bytes).into_owned();
        match letter {
            b'r' => return Err(text(&content)),
            b's' => converted.strict_errors.push(text(&content)),
            b'e' => converted.outputs.push(Err(text(&content))),
            b'o' => converted.outputs.push(Ok(content)),
            _ => panic!("no frame has the letter {letter}"),
        }
    }
    Ok(converted)
}

/// libFuzzer saves the input that it is running, which is a later one.
fn report(input: &[u8], difference: &str) {
    let Some(folder) = env::var_os("KUBEWIRE_FUZZ_ARTIFACTS") else { panic!("{difference}") };
    let file = Path::new(&folder).join(format!("difference-{:08x}", fastrand::u32(..)));
    fs::write(&file, input).unwrap();
    eprintln!("{difference}\nThe input is in {}", file.display());
    std::process::abort();
}
