//! The deliberate differences in YAML and CBOR, which `docs/compatibility.md` lists. Each excuses only
//! itself: most rules repair the input where it has the difference, and that is compared again.

use ciborium::Value;
use kubewire::api::runtime::RawExtension;
use kubewire::{Error, ErrorKind, Object};
use memchr::memmem;

use super::cbor::{ask_go_typed, ask_go_untyped};
use super::cbor_items::{Item, NULL, Place, SELF_DESCRIBED, to_cbor};
use crate::allowed::Allowed;
use crate::compare::{Agreement, Verdict};
use crate::oracle::Oracle;

/// An input with one difference taken out.
pub struct Repair {
    pub name: &'static str,
    pub input: Vec<u8>,
}

impl Repair {
    /// Allows the difference if `compare` finds no other.
    pub fn judge(&self, compare: impl FnOnce(&[u8]) -> Verdict) -> Verdict {
        let rest = compare(&self.input).map_err(|rest| format!("beside {}: {rest}", self.name))?;
        Ok(rest.max(Agreement::Allowed(Allowed::InFormat(self.name))))
    }
}

fn repair(name: &'static str, input: Vec<u8>) -> Option<Repair> {
    Some(Repair { name, input })
}

fn lines(text: &[u8]) -> Vec<&[u8]> {
    text.split(|&byte| byte == b'\n').collect()
}

/// `json` without what Go cannot write as YAML.
pub fn without_what_go_spoils(json: &[u8]) -> Repair {
    let is_spoiled = |character| matches!(character, '\u{7f}'..='\u{9f}' | '\u{fffe}' | '\u{ffff}');
    let changed = std::str::from_utf8(json)
        .unwrap()
        .replace(is_spoiled, "spoiled")
        .replace(r#""\u003c\u003c":"#, r#""merge":"#)
        .replace(r#"\u2028""#, r#"\u2028.""#)
        .replace(r#"\u2029""#, r#"\u2029.""#);
    Repair { name: "text that Go spoils", input: changed.into() }
}

/// The same lines with the same meaning, where only keys with a digit or beyond ASCII have moved.
pub fn yaml_order(ours: &[u8], theirs: &[u8]) -> Option<Agreement> {
    let all_but_their_order = |yaml: &[u8]| {
        let (mut fixed, mut movable, mut odd_indent) = (Vec::new(), Vec::new(), None);
        for line in lines(yaml) {
            // The dash of an item stays on its first line, whichever key that now has.
            let indent = line.iter().take_while(|byte| b" -:".contains(byte)).count();
            let text = &line[indent..];
            let key = &text[..memmem::find(text, b": ").unwrap_or(text.len())];
            let is_odd = key.iter().any(|byte| !byte.is_ascii() || byte.is_ascii_digit());
            odd_indent = odd_indent.filter(|&odd| indent > odd || line.is_empty());
            odd_indent = odd_indent.or(is_odd.then_some(indent));
            if odd_indent.is_some() { &mut movable } else { &mut fixed }
                .push((indent, text.to_vec()));
        }
        movable.sort_unstable();
        (fixed, movable, kubewire::yaml::from_slice(yaml).map(super::as_json).ok())
    };
    let is_met = ours != theirs && all_but_their_order(ours) == all_but_their_order(theirs);
    is_met.then_some(Agreement::Allowed(Allowed::InFormat("the order of odd keys")))
}

/// Takes out what only we refuse. `go_reads_alike` says whether Go makes of another input what it
/// makes of this one.
pub fn yaml_refused(
    input: &[u8],
    error: &Error,
    mut go_reads_alike: impl FnMut(&[u8]) -> bool,
) -> Option<Repair> {
    let (number, _) = error.line_and_column()?;
    let lines = lines(input);
    let line = *lines.get(number - 1)?;
    let start: usize = lines[..number - 1].iter().map(|line| line.len() + 1).sum();
    let we_say = |cause| error.to_string().contains(cause);
    if we_say("`kind` twice") {
        let with_kind = (0..lines.len()).filter(|&at| memmem::find(lines[at], b"kind").is_some());
        let mut others = with_kind.map(|at| [&lines[..at], &lines[at + 1..]].concat().join(&b'\n'));
        return repair("objects without a separator", others.find(|it| go_reads_alike(it))?);
    }
    let name = if we_say("`---` between objects") {
        "objects without a separator"
    } else if we_say("invalid UTF-8") || we_say("control character") {
        "a bad character after the end"
    } else if line.starts_with(b"[]") || line.starts_with(b"{}") {
        "more after an empty root"
    } else {
        let is_indicator_in_tag = |&at: &usize| {
            let mut word = line[..at].iter().rev().take_while(|&&byte| byte != b' ');
            b",[]".contains(&line[at]) && word.any(|&byte| byte == b'!')
        };
        let is_syntax = error.kind() == ErrorKind::Syntax;
        let at = start + (0..line.len()).find(is_indicator_in_tag).filter(|_| is_syntax)?;
        return repair(
            "a tag with a flow indicator",
            [&input[..at], b"x", &input[at + 1..]].concat(),
        );
    };
    // Go has stopped somewhere in this line, so the rest of the document can go.
    let end = memmem::find(&input[start..], b"\n---").map_or(input.len(), |len| start + len + 1);
    let mut cuts = (0..line.len()).map(|kept| {
        let line_end: &[u8] = if kept > 0 { b"\n" } else { b"" };
        [&input[..start + kept], line_end, &input[end..]].concat()
    });
    repair(name, cuts.find(|other| go_reads_alike(other))?)
}

/// Go looks for a byte order mark at the start of its buffer, wherever in the text that is. The
/// character before it in Unicode is plain text to both sides.
pub fn without_marks(text: &[u8]) -> Repair {
    let mut input = text.to_vec();
    let marks = memmem::find_iter(text, "\u{feff}");
    marks.filter(|&at| !text[..at].ends_with(b"\n---\n")).for_each(|at| input[at + 2] -= 1);
    Repair { name: "U+FEFF inside a document", input }
}

/// Go takes the bytes of a FieldsV1 that is no object for those of the other format. This puts each
/// into an object, where both sides convert it.
pub fn with_fields_v1_in_objects(cbor: &[u8]) -> Repair {
    let mut input = cbor.to_vec();
    let root = Item::at(cbor, 0);
    for place in root.iter().flat_map(Item::places).rev() {
        let Place { item, path, .. } = &place;
        let is_fields_v1 =
            matches!(&path[..], [.., a, b] if a == "managedFields" && b == "fieldsV1");
        let is_value = place.holder.is_map() && !place.is_key();
        if is_fields_v1 && is_value && !item.is_map() && item.untagged != NULL {
            input.splice(item.range.start..item.range.start, *b"\xa1\x40");
        }
    }
    Repair { name: "a FieldsV1 that is no object", input }
}

/// Takes off an item the tags that we refuse: 21, 23, and 22 unless it is on a byte string.
pub fn without_respelling_tags(item: &Item) -> Option<Repair> {
    let is_bytes = item.untagged[0] >> 5 == 2;
    let is_refused = |tag: &u64| matches!(tag, 21 | 23) || *tag == 22 && !is_bytes;
    if !item.tags.iter().any(is_refused) {
        return None;
    }
    let kept = item.tags.iter().filter(|tag| !is_refused(tag)).flat_map(|&tag| {
        let mut head = to_cbor(tag);
        head[0] |= 0xc0;
        head
    });
    let rest: Vec<u8> = kept.chain(item.untagged.iter().copied()).collect();
    repair("a tag that respells bytes", item.replaced(&rest))
}

/// Takes out an item that only we refuse, in any object.
pub fn refused_in_any(place: &Place) -> Option<Repair> {
    let is_string = matches!(place.item.untagged[0] >> 5, 2 | 3);
    if is_string || !place.is_key() {
        return None;
    }
    repair("a key that is no string", place.without_member())
}

/// Takes out an item that only we refuse, in a known kind.
pub fn refused_in_typed(place: &Place, oracle: &mut Oracle) -> Option<Repair> {
    let (item, input) = (place.item, place.item.input);
    let error = kubewire::cbor::from_slice::<RawExtension>(input).err()?;
    if error.offset() != Some(item.range.start) {
        return None;
    }
    // A key that is bad, or there twice, makes its map the bad value.
    let value = if place.is_key() { place.holder } else { item };
    if ask_go_untyped(oracle, value.bytes()).is_some() {
        return None;
    }
    let theirs = ask_go_typed(oracle, input);
    let mut if_go_reads_alike = |name, other: &[u8]| {
        repair(name, value.replaced(other)).filter(|it| ask_go_typed(oracle, &it.input) == theirs)
    };
    match if_go_reads_alike("a bad value that Go skips", &to_cbor("?")) {
        None if value.bytes() == b"\xf7" => if_go_reads_alike("undefined for a pointer", NULL),
        skipped => skipped,
    }
}

/// Respells an item of any object as what we take it to mean.
pub fn respelled_in_any(Place { item, .. }: &Place) -> Option<Repair> {
    let [.., 0 | 1] = item.tags[..] else { return None };
    repair("a time tag", item.replaced(item.untagged))
}

/// Respells an item of a known kind as what we take it to mean.
pub fn respelled_in_typed(place: &Place, difference: &str, oracle: &mut Oracle) -> Option<Repair> {
    let go_says =
        |reason: &str| difference.starts_with("only Go refuses") && difference.contains(reason);
    if place.is_key() {
        return respelled_key(place, go_says, oracle);
    }
    let item = place.item;
    let respelled = |name, other: &[u8]| repair(name, item.replaced(other));
    if item.untagged == NULL {
        if !item.tags.is_empty() {
            return respelled("a tag on null", NULL);
        }
        return match difference.contains("differs").then(|| field_of(item))? {
            Field::IntOrString => respelled("null for an IntOrString", &to_cbor(0)),
            Field::String if is_in_typed_map(place) => respelled("null in a map", &to_cbor("")),
            Field::Integer if is_in_typed_map(place) => respelled("null in a map", &to_cbor(0)),
            _ => None,
        };
    }
    if item.tags.iter().any(|&tag| tag != SELF_DESCRIBED) && is_union(item) {
        return respelled("a tag on a schema's union", item.untagged);
    }
    let value = item.scalar().filter(|value| go_says("cannot unmarshal") && !value.is_bytes())?;
    match (value, field_of(item)) {
        (Value::Float(number), Field::Integer | Field::IntOrString) if number.fract() == 0.0 => {
            let digits: i64 = number.to_string().parse().ok()?;
            respelled("a whole float for an integer", &to_cbor(digits))
        }
        (Value::Text(text), Field::Bytes) => {
            respelled("a text string for bytes", &to_cbor(text.as_bytes()))
        }
        (Value::Integer(_) | Value::Float(_), Field::Quantity) => {
            respelled("a number for a Quantity", &to_cbor(ask_go_untyped(oracle, item.untagged)?))
        }
        _ => None,
    }
}

fn respelled_key(
    place @ Place { item, path, .. }: &Place,
    go_says: impl Fn(&str) -> bool,
    oracle: &mut Oracle,
) -> Option<Repair> {
    if go_says("key is of type tag") && !item.tags.is_empty() && !is_in_typed_map(place) {
        let name: String = serde_json::from_str(&ask_go_untyped(oracle, item.bytes())?).ok()?;
        return repair("a tag on a field name", item.replaced(&to_cbor(name)));
    }
    if go_says("found unknown field") && is_in_union(path) {
        let count = |input: &[u8]| Some(read(input)?.unknown_field_paths().len());
        let without = place.without_member();
        let is_unknown = count(&without)? < count(item.input)?;
        return repair("an unknown field in a schema's union", without).filter(|_| is_unknown);
    }
    let [key] = &path[..] else { return None };
    let is_in_other_case = |name: &&str| key != name && key.eq_ignore_ascii_case(name);
    let name = ["kind", "apiVersion"].into_iter().find(is_in_other_case)?;
    repair("kind or apiVersion in another case", item.replaced(&to_cbor(name)))
}

/// The parts of a CRD's schema that take either of two shapes are always strict in Go's CBOR.
fn is_in_union(path: &[String]) -> bool {
    const UNIONS: [&str; 4] = ["items", "additionalItems", "additionalProperties", "dependencies"];
    let mut in_schema = path[..path.len() - 1].iter().skip_while(|key| *key != "openAPIV3Schema");
    in_schema.any(|key| UNIONS.contains(&key.as_str()))
}

/// Only a union takes both a boolean and a schema, and yet no bad schema.
fn is_union(item: &Item) -> bool {
    let others: [&[u8]; 3] = [b"\xf5", b"\xa0", b"\xa1\x44type\x01"];
    others.map(|other| read(&item.replaced(other)).is_some()) == [true, true, false]
}

#[derive(PartialEq)]
enum Field {
    Integer,
    IntOrString,
    Quantity,
    String,
    Bytes,
    Other,
}

/// Tells the type of an item's field by what else we take in its place.
fn field_of(item: &Item) -> Field {
    let others = [to_cbor(1), to_cbor(0.5), to_cbor("1"), to_cbor("YQ==")];
    match others.map(|other| read(&item.replaced(&other)).is_some()) {
        [true, false, false, false] => Field::Integer,
        [true, false, true, true] => Field::IntOrString,
        [true, true, true, false] => Field::Quantity,
        [false, false, true, true] => Field::String,
        [false, false, false, true] => Field::Bytes,
        _ => Field::Other,
    }
}

/// A struct or raw JSON takes any value under a new key, and a map only those of its type.
fn is_in_typed_map(Place { holder, path, .. }: &Place) -> bool {
    path.len() > 1 && holder.is_map() && read(&holder.replaced(b"\xa1\x41?\x81\x80")).is_none()
}

fn read(input: &[u8]) -> Option<Object> {
    kubewire::cbor::from_slice(input).ok()
}
