//! The forms of names, paths and addresses.

use std::net::{IpAddr, Ipv4Addr};

use crate::api::helpers::names::{is_dns_label, is_domain, is_label_key, is_name};
use crate::schema::rules::TextFormat::{self, *};

/// `text` is not empty.
pub(super) fn holds(format: TextFormat, text: &str) -> bool {
    let has_only =
        |others: &[u8]| text.bytes().all(|it| it.is_ascii_alphanumeric() || others.contains(&it));
    let stays_within = || !text.split('/').any(|part| part == "..");
    match format {
        DnsLabel => is_dns_label(text),
        DnsSubdomain => is_domain(text),
        LabelKey => is_label_key(text),
        LabelValue => is_name(text),
        PortName | Port => {
            let has_letter = text.bytes().any(|it| it.is_ascii_lowercase());
            text.len() <= 15 && is_dns_label(text) && has_letter && !text.contains("--")
        }
        ConfigKey => {
            text.len() <= 253 && has_only(b"-_.") && text != "." && !text.starts_with("..")
        }
        EnvName => text.bytes().all(|it| (b' '..=b'~').contains(&it) && it != b'='),
        HeaderName => has_only(b"-"),
        PathSegment => text != "." && text != ".." && !text.contains(['/', '%']),
        InnerPath => stays_within(),
        RelativePath => stays_within() && !text.starts_with('/'),
        FilePath => stays_within() && !text.starts_with('/') && !text.starts_with(".."),
        Ip => ip(text).is_some(),
        Cidr => cidr(text.trim()).is_some(),
        CountOrPercent => percent(text).is_some(),
        CountOrShare => percent(text).is_some_and(|share| share <= 100),
    }
}

/// What follows "is not".
pub(super) fn description(format: TextFormat) -> &'static str {
    match format {
        DnsLabel => "a DNS label: up to 63 lowercase letters and digits, with `-` between them",
        DnsSubdomain => {
            "a DNS name: up to 253 lowercase letters and digits, with `-` or `.` between them"
        }
        LabelKey => {
            "a qualified name: perhaps a DNS name and `/`, and then up to 63 letters and digits, with `-`, `_` or `.` between them"
        }
        LabelValue => {
            "a label's value: up to 63 letters and digits, with `-`, `_` or `.` between them"
        }
        PortName | Port => {
            "a port's name: up to 15 lowercase letters and digits, not only digits, with a single `-` between them"
        }
        ConfigKey => {
            "a key: up to 253 letters, digits, `-`, `_` and `.`, without `..` at its start"
        }
        EnvName => "a variable's name: printable ASCII without `=`",
        HeaderName => "a header's name: letters, digits and `-`",
        PathSegment => "a name for a URL: it cannot be `.` or `..`, or have `/` or `%`",
        InnerPath => "a path without `..`",
        RelativePath | FilePath => "a relative path without `..`",
        Ip => "an IP address",
        Cidr => "an address range, such as 10.0.0.0/8",
        CountOrPercent => "a number or a percentage, such as 25%",
        CountOrShare => "a number or a percentage up to 100%",
    }
}

pub(super) fn percent(text: &str) -> Option<u64> {
    let digits = text.strip_suffix('%').filter(|digits| !digits.is_empty())?;
    digits.bytes().all(|it| it.is_ascii_digit()).then(|| digits.parse().unwrap_or(0))
}

/// Some releases take an IPv4 address with leading zeros.
pub(super) fn ip(text: &str) -> Option<IpAddr> {
    text.parse().ok().or_else(|| {
        let parts = text.split('.').map(|part| part.parse().ok()).collect::<Option<Vec<u8>>>()?;
        Some(Ipv4Addr::from(<[u8; 4]>::try_from(parts).ok()?).into())
    })
}

/// The address, and how many of its bits count.
pub(super) fn cidr(text: &str) -> Option<(IpAddr, u32)> {
    let (address, bits) = text.split_once('/')?;
    let (address, bits) = (ip(address)?, bits.parse().ok()?);
    (bits <= if address.is_ipv4() { 32 } else { 128 }).then_some((address, bits))
}
