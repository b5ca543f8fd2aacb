//! Reads an `Accept` header as an apiserver does, which is not quite as HTTP says: names are
//! case-sensitive, nothing is quoted, and `q=0` only puts a type last.

use super::{MediaType, Representation};
use crate::Format;

#[inline]
pub(super) fn choose(header: &str, offers: &[MediaType]) -> Option<MediaType> {
    let header = if header.is_empty() { "*/*" } else { header };
    let mut clauses: Vec<Clause<'_>> = header.split(',').filter_map(Clause::parse).collect();
    rank(&mut clauses);
    clauses.iter().find_map(|clause| {
        let offer = offers.iter().find(|offer| clause.allows(offer))?;
        Some(MediaType { pretty: clause.parameter("pretty") == Some("1"), ..*offer })
    })
}

/// Go's order is not a consistent one, so the result depends on how it sorts: by insertion, for as
/// many clauses as a real header has.
#[inline]
fn rank(clauses: &mut [Clause<'_>]) {
    const LONGEST_SORTED_BY_INSERTION: usize = 12;
    if clauses.len() > LONGEST_SORTED_BY_INSERTION {
        let wildcards = |clause: &Clause<'_>| (clause.type_ == "*", clause.subtype == "*");
        clauses
            .sort_by(|a, b| b.quality.total_cmp(&a.quality).then(wildcards(a).cmp(&wildcards(b))));
        return;
    }
    for end in 1..clauses.len() {
        let passed = clauses[..end].iter().rev().take_while(|other| clauses[end].precedes(other));
        let start = end - passed.count();
        clauses[start..=end].rotate_right(1);
    }
}

struct Clause<'a> {
    type_: &'a str,
    subtype: &'a str,
    parameters: &'a str,
    quality: f32,
}

impl<'a> Clause<'a> {
    #[inline]
    fn parse(text: &'a str) -> Option<Clause<'a>> {
        let text = trim(text);
        let (name, parameters) = text.split_once(';').unwrap_or((text, ""));
        let (type_, subtype) = pair(name, '/').or((trim(name) == "*").then_some(("*", "*")))?;
        let (type_, subtype) = (trim(type_), trim(subtype));
        let clause = Clause { type_, subtype, parameters, quality: 1.0 };
        let quality = clause.untrimmed("q").map_or(1.0, |text| text.parse().unwrap_or(0.0));
        Some(Clause { quality, ..clause })
    }

    #[inline]
    fn untrimmed(&self, wanted: &str) -> Option<&'a str> {
        let mut pairs = self.parameters.rsplit(';').filter_map(|text| pair(text, '='));
        pairs.find(|(name, _)| trim(name) == wanted).map(|(_, value)| value)
    }

    #[inline]
    fn parameter(&self, wanted: &str) -> Option<&'a str> {
        self.untrimmed(wanted).map(trim)
    }

    fn precedes(&self, other: &Clause<'_>) -> bool {
        self.quality > other.quality
            || (self.type_ != "*" && other.type_ == "*")
            || (self.subtype != "*" && other.subtype == "*")
    }

    #[inline]
    fn allows(&self, offer: &MediaType) -> bool {
        let name = (self.type_, self.subtype);
        let is_named = matches!(name, ("*" | "application", "*"))
            || offer.format.media_type().split_once('/') == Some(name);
        let can_stream = offer.format != Format::Yaml;
        let stream_fits = match self.parameter("stream") {
            None | Some("") => can_stream || !offer.watch,
            Some(stream) => can_stream && stream == "watch",
        };
        let wanted = Representation::with_parameters(["as", "g", "v"].map(|n| self.parameter(n)));
        is_named
            && stream_fits
            && wanted == Some(offer.representation)
            && matches!(self.parameter("sv"), None | Some("" | "v1"))
    }
}

/// The two sides of the only `separator`, if something follows it.
fn pair(text: &str, separator: char) -> Option<(&str, &str)> {
    text.split_once(separator).filter(|(_, rest)| !rest.is_empty() && !rest.contains(separator))
}

#[inline]
fn trim(text: &str) -> &str {
    text.trim_matches(' ')
}
