//! Gives one input to both sides and compares all that they do. `fuzz/` shares this file.

use kubewire::{Decoder, Encoder, Error, ErrorKind, Format, Limits, Object, Resource};
use serde_json::json;

use crate::allowed::{self, Allowed};
use crate::oracle::{Converted, Oracle, Output, format_name, format_names, to_base64};
use crate::{removed, strict};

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

    /// The kind that the input names, but read by another function.
    pub fn with(decode: fn(&mut Decoder, Format, &[u8]) -> Result<Object, Error>) -> Target {
        Target { name: None, decode }
    }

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
    pub limits: Limits,
}

/// What we make of an input that we accept.
pub struct Reading {
    /// Without its unknown fields, which Go drops.
    object: Object,
    /// Why strict decoding refuses the input.
    strict_error: Option<Error>,
    outputs: Vec<Output>,
}

impl<'a> Case<'a> {
    pub fn new(format: Format, input: &'a [u8]) -> Case<'a> {
        let (strict, limits) = (format == Format::Json, Limits::new());
        Case { format, input, target: Target::ANY, strict, outputs: BOTH, limits }
    }

    pub fn compare(&self, oracle: &mut Oracle) -> Verdict {
        let case = Case { input: &allowed::with_small_exponents(self.input), ..*self };
        case.judge(case.read(), case.convert_in_go(oracle, false), oracle)
    }

    pub fn read(&self) -> Result<Reading, Error> {
        let mut object = self.decode(Decoder::new())?;
        if !object.is_known() {
            return Ok(Reading { object, strict_error: None, outputs: Vec::new() });
        }
        object.discard_unknown_fields();
        let strict_error = self.strict.then(|| self.decode(Decoder::new().strict(true)).err());
        Ok(Reading { outputs: self.write(&object), strict_error: strict_error.flatten(), object })
    }

    /// The oracle is asked only about a difference.
    pub fn judge(
        &self,
        ours: Result<Reading, Error>,
        theirs: Result<Converted, String>,
        oracle: &mut Oracle,
    ) -> Verdict {
        let excuse = |allowed: Option<Allowed>| allowed.map(Agreement::Allowed);
        match (ours, theirs) {
            (Err(_), Err(_)) => Ok(Agreement::BothRefuse),
            (Err(error), Ok(_))
                if error.kind() == ErrorKind::Limit && self.limits == Limits::new() =>
            {
                self.compare_past_the_limits(oracle).map(|_| Agreement::Allowed(Allowed::Limit))
            }
            (Err(error), Ok(theirs)) => {
                let excused =
                    excuse(allowed::only_we_refuse(self.input, &error, &theirs.strict_errors))
                        .ok_or_else(|| format!("only we refuse: {error}"))?;
                match allowed::without_refused_field(self.input, &error) {
                    Some(input) => Case { input: &input, ..*self }.compare(oracle).and(Ok(excused)),
                    None => Ok(excused),
                }
            }
            (Ok(ours), Err(reason)) => excuse(allowed::only_go_refuses(&ours.object, &reason))
                .ok_or_else(|| format!("only Go refuses: {reason}")),
            (Ok(ours), Ok(_)) if !ours.object.is_known() => {
                excuse(allowed::only_go_knows(&ours.object))
                    .ok_or_else(|| "only Go knows the kind".to_owned())
            }
            (Ok(ours), Ok(theirs)) => {
                let strictly = strict::compare(ours.strict_error.as_ref(), &theirs.strict_errors)?;
                Ok(strictly.max(self.compare_results(&ours, &theirs, oracle)?))
            }
        }
    }

    /// A limit excuses the refusal, but not what we make of the input without that limit.
    fn compare_past_the_limits(&self, oracle: &mut Oracle) -> Verdict {
        let limits = Limits::new().with_depth(usize::MAX).with_memory(1 << 30);
        std::thread::scope(|scope| {
            let large_stack = std::thread::Builder::new().stack_size(1 << 29);
            let compare = || Case { limits, ..*self }.compare(oracle);
            large_stack.spawn_scoped(scope, compare).unwrap().join().unwrap()
        })
    }

    fn decode(&self, decoder: Decoder) -> Result<Object, Error> {
        (self.target.decode)(&mut decoder.with_limits(self.limits), self.format, self.input)
    }

    fn write(&self, object: &Object) -> Vec<Output> {
        let write = |&format| Encoder::new(format).to_vec(object).map_err(|it| it.to_string());
        self.outputs.iter().map(write).collect()
    }

    fn convert_in_go(&self, oracle: &mut Oracle, normalize: bool) -> Result<Converted, String> {
        let (api_version, kind) = self.target.name.unwrap_or_default();
        let reply = oracle.ask(&json!({
            "op": "convert",
            "input": to_base64(self.input),
            "format": format_name(self.format),
            "apiVersion": api_version,
            "kind": kind,
            "strict": self.strict,
            "normalize": normalize,
            "outputs": format_names(self.outputs),
        }))?;
        Ok(Converted::from_reply(&reply, self.outputs))
    }

    /// Takes each deliberate difference out of one side or the other. The rest must be equal.
    fn compare_results(&self, ours: &Reading, theirs: &Converted, oracle: &mut Oracle) -> Verdict {
        if self.compare_outputs(&ours.outputs, theirs).is_ok() {
            return Ok(Agreement::Equal);
        }
        let mut refusals = theirs.outputs.iter().filter_map(|output| output.as_ref().err());
        if let Some(allowed) = refusals.find_map(|reason| allowed::only_we_write_json(reason)) {
            let rest = Case { outputs: &[Format::Protobuf], ..*self }.compare(oracle)?;
            return Ok(rest.max(Agreement::Allowed(allowed)));
        }
        if self.format == Format::Json {
            // Raw JSON keeps every item, so a cut that changes our result is none.
            let input = allowed::items_cut_off(self.input).into_iter().fold(
                self.input.to_vec(),
                |input, cut| {
                    let mut blanked = input.clone();
                    blanked[cut.clone()].fill(b' ');
                    if input[cut.start] == b'"' {
                        blanked[cut][..4].copy_from_slice(b"null");
                    }
                    let reading = Case { input: &blanked, ..*self }.read();
                    if reading.is_ok_and(|it| it.outputs == ours.outputs) { blanked } else { input }
                },
            );
            let repaired = Case { input: &input, ..*self };
            if repaired.input != self.input
                && let Ok(without) = repaired.convert_in_go(oracle, false)
                && without.outputs != theirs.outputs
            {
                let rest = repaired.compare_results(ours, &without, oracle)?;
                return Ok(rest.max(Agreement::Allowed(Allowed::RevivedItem)));
            }
        }
        let normalized = self.convert_in_go(oracle, true)?;
        let mut allowed = allowed::normalized(&normalized.normalized);
        let mut object = ours.object.clone();

        let protobuf = to_protobuf(&object)?;
        if removed::fields_in(&protobuf).next().is_some() {
            // Go drops just those, from our protobuf as from any other.
            let ours = Case { format: Format::Protobuf, input: &protobuf, outputs: BOTH, ..*self };
            object = self.reread(&ours.convert_in_go(oracle, false)?.outputs.swap_remove(0)?)?;
            allowed = allowed.max(Some(Allowed::Removed));
        }
        if normalized.normalized.iter().any(|name| name == "quantityRespelled") {
            object = self.reread(&to_protobuf(&object)?)?;
        }
        self.compare_outputs(&self.write(&object), &normalized)?;
        allowed.map(Agreement::Allowed).ok_or_else(|| "two runs differ".to_owned())
    }

    fn reread(&self, protobuf: &[u8]) -> Result<Object, String> {
        let case = Case { format: Format::Protobuf, input: protobuf, ..*self };
        case.decode(Decoder::new()).map_err(|error| format!("we cannot read it again: {error}"))
    }

    /// The first difference.
    fn compare_outputs(&self, ours: &[Output], theirs: &Converted) -> Result<(), String> {
        assert_eq!([ours.len(), theirs.outputs.len()], [self.outputs.len(); 2]);
        let pairs = ours.iter().zip(&theirs.outputs);
        self.outputs.iter().zip(pairs).try_for_each(|(&format, pair)| match pair {
            (Ok(ours), Ok(theirs)) => same_bytes(format, ours, theirs),
            (Err(_), Err(_)) => Ok(()),
            (Ok(_), Err(reason)) => Err(format!("only we write {format}: {reason}")),
            (Err(error), Ok(_)) => Err(format!("only Go writes {format}: {error}")),
        })
    }
}

fn to_protobuf(object: &Object) -> Output {
    Encoder::new(Format::Protobuf).to_vec(object).map_err(|error| error.to_string())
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
