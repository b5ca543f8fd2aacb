//! Gives one input to both sides and compares all that they do. `fuzz/` shares this file.

use kubewire::{Decoder, Encoder, Error, ErrorKind, Format, Object, Resource};
use serde_json::{Value, json};

use crate::allowed::{self, Allowed};
use crate::oracle::{self, Oracle, format_name, format_names, to_base64};
use crate::strict;

pub const BOTH: &[Format] = &[Format::Protobuf, Format::Json];

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Agreement {
    Equal,
    BothRefuse,
    Allowed(Allowed),
}

/// The error describes a difference that nothing allows.
pub type Verdict = Result<Agreement, String>;

/// What an input is read into.
#[derive(Clone, Copy)]
pub struct Target {
    name: Option<(&'static str, &'static str)>,
    decode: fn(&mut Decoder, Format, &[u8]) -> Result<Object, Error>,
}

impl Target {
    /// The kind that the input names.
    pub const ANY: Target = Target { name: None, decode: Decoder::decode_as };

    /// One type, as in a typed client.
    pub fn of<R: Resource>() -> Target {
        Target {
            name: Some((R::API_VERSION, R::KIND)),
            decode: |decoder, format, input| decoder.decode_as::<R>(format, input).map(R::into),
        }
    }
}

#[derive(Clone, Copy)]
pub struct Case<'a> {
    pub format: Format,
    pub input: &'a [u8],
    pub target: Target,
    /// Whether to compare what strict decoding reports, too.
    pub strict: bool,
    pub outputs: &'a [Format],
}

impl<'a> Case<'a> {
    pub fn new(format: Format, input: &'a [u8]) -> Case<'a> {
        Case { format, input, target: Target::ANY, strict: format == Format::Json, outputs: BOTH }
    }

    pub fn compare(&self, oracle: &mut Oracle) -> Verdict {
        if let Some(allowed) = allowed::before_asking(self.input) {
            return Ok(Agreement::Allowed(allowed));
        }
        self.compare_with_go(oracle).or_else(|difference| {
            let ours = self.decode(Decoder::new()).ok();
            allowed::removed(self.input, ours.as_ref()).map(Agreement::Allowed).ok_or(difference)
        })
    }

    fn compare_with_go(&self, oracle: &mut Oracle) -> Verdict {
        let excuse = |allowed: Option<Allowed>| allowed.map(Agreement::Allowed);
        match (self.decode(Decoder::new()), oracle.ask(&self.request())) {
            (Err(_), Err(_)) => Ok(Agreement::BothRefuse),
            (Err(error), Ok(_)) => excuse(allowed::only_we_refuse(&error))
                .ok_or_else(|| format!("only we refuse: {error}")),
            (Ok(ours), Err(reason)) => excuse(allowed::only_go_refuses(&ours, &reason))
                .ok_or_else(|| format!("only Go refuses: {reason}")),
            (Ok(ours), Ok(_)) if !ours.is_known() => excuse(allowed::only_go_knows(&ours))
                .ok_or_else(|| "only Go knows the kind".to_owned()),
            (Ok(ours), Ok(reply)) => {
                self.compare_strict_errors(&reply)?;
                self.compare_results(ours, &reply, oracle)
            }
        }
    }

    fn decode(&self, mut decoder: Decoder) -> Result<Object, Error> {
        (self.target.decode)(&mut decoder, self.format, self.input)
    }

    fn request(&self) -> Value {
        let (api_version, kind) = self.target.name.unwrap_or_default();
        json!({
            "op": "convert",
            "input": to_base64(self.input),
            "format": format_name(self.format),
            "apiVersion": api_version,
            "kind": kind,
            "strict": self.strict,
            "outputs": format_names(self.outputs),
        })
    }

    fn compare_strict_errors(&self, reply: &Value) -> Result<(), String> {
        if !self.strict {
            return Ok(());
        }
        match self.decode(Decoder::new().strict(true)) {
            Ok(_) => strict::compare(&[], &reply["strictErrors"]),
            Err(error) if error.kind() == ErrorKind::Strict => {
                strict::compare(error.field_problems(), &reply["strictErrors"])
            }
            Err(error) => Err(format!("only strict decoding refuses: {error}")),
        }
    }

    fn compare_results(&self, mut ours: Object, reply: &Value, oracle: &mut Oracle) -> Verdict {
        // Go drops them.
        ours.discard_unknown_fields();
        let Err(difference) = self.compare_outputs(&ours, reply) else {
            return Ok(Agreement::Equal);
        };
        let mut request = self.request();
        request["normalize"] = true.into();
        let normalized = oracle.ask(&request)?;
        let remaining = self.compare_outputs(&ours, &normalized).err();
        let is_equal = |ours: &Object| self.compare_outputs(ours, &normalized).is_ok();
        allowed::outputs_differ(&ours, &normalized, is_equal)
            .map(Agreement::Allowed)
            .ok_or(remaining.unwrap_or(difference))
    }

    /// The first difference.
    fn compare_outputs(&self, ours: &Object, reply: &Value) -> Result<(), String> {
        self.outputs.iter().try_for_each(|&format| {
            match (Encoder::new(format).to_vec(ours), oracle::output(reply, format)) {
                (Ok(ours), Ok(theirs)) => same_bytes(format, &ours, &theirs),
                (Err(_), Err(_)) => Ok(()),
                (Ok(_), Err(reason)) => Err(format!("only we write {format}: {reason}")),
                (Err(error), Ok(_)) => Err(format!("only Go writes {format}: {error}")),
            }
        })
    }
}

/// The error shows the surroundings of the first difference.
pub fn same_bytes(format: Format, ours: &[u8], theirs: &[u8]) -> Result<(), String> {
    if ours == theirs {
        return Ok(());
    }
    let at = ours.iter().zip(theirs).take_while(|(a, b)| a == b).count();
    // In protobuf the first difference is mostly a length, so the last one says more.
    let from_end = ours.iter().rev().zip(theirs.iter().rev()).take_while(|(a, b)| a == b).count();
    let near = |bytes: &[u8]| {
        let at = if format == Format::Protobuf { bytes.len() - from_end } else { at };
        bytes[at.saturating_sub(70)..bytes.len().min(at + 40)].escape_ascii().to_string()
    };
    Err(format!("the {format} differs\n  ours: {}\n  Go's: {}", near(ours), near(theirs)))
}
