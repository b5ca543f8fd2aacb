//! Which releases of Kubernetes have a kind or a field. A release is its minor number.

use crate::codegen::model::{Options, Package};

/// The first and the last release of the schema.
#[derive(Clone, Copy)]
pub struct History {
    pub oldest: u32,
    pub newest: u32,
}

/// Some releases, as ranges. An end that is `None` lies outside the [`History`].
pub struct Releases {
    history: History,
    ranges: Vec<(Option<u32>, Option<u32>)>,
}

fn minor(release: &str) -> Result<u32, String> {
    let minor = release.strip_prefix("1.").and_then(|minor| minor.parse().ok());
    minor.ok_or_else(|| format!("`{release}` is not a release"))
}

impl History {
    pub fn of(packages: &[Package]) -> Result<History, String> {
        let bound = |name: &str| {
            let stated = packages.iter().find_map(|package| package.options.get(name));
            minor(stated.ok_or_else(|| format!("no package states the option `{name}`"))?)
        };
        let (oldest, newest) = (bound("oldest_release")?, bound("newest_release")?);
        if !(oldest..oldest + u64::BITS).contains(&newest) {
            return Err("more releases than the runtime's 64-bit masks can hold".to_owned());
        }
        Ok(History { oldest, newest })
    }

    /// Reads a set such as `1.24-1.30,1.33,1.35-`.
    pub fn releases(self, set: &str) -> Result<Releases, String> {
        let range = |range: &str| {
            let (first, last) = range.split_once('-').unwrap_or((range, range));
            let first = Some(minor(first)?).filter(|&first| first > self.oldest);
            Ok((first, if last.is_empty() { None } else { Some(minor(last)?) }))
        };
        let ranges = set.split(',').map(range).collect::<Result<_, String>>()?;
        Ok(Releases { history: self, ranges })
    }

    /// The releases that have a message and, if it is a kind, serve it.
    pub fn of_message(self, options: &Options) -> Result<Releases, String> {
        let all = format!("1.{}-", self.oldest);
        let mut releases = self.releases(options.get("message_releases").unwrap_or(&all))?;
        let unserved = options.get("unserved_from").map(minor).transpose()?;
        if let Some(end) = unserved.filter(|&end| end <= self.newest) {
            releases.ranges.retain(|(first, _)| first.is_none_or(|first| first < end));
            for (_, last) in &mut releases.ranges {
                *last = Some(last.unwrap_or(end).min(end.saturating_sub(1)));
            }
        }
        Ok(releases)
    }
}

impl Releases {
    pub fn has(&self, minor: u32) -> bool {
        let holds = |&(first, last): &(Option<u32>, Option<u32>)| {
            (first.unwrap_or(0)..=last.unwrap_or(u32::MAX)).contains(&minor)
        };
        self.ranges.iter().any(holds)
    }

    pub fn is_all(&self) -> bool {
        self.ranges == [(None, None)]
    }

    pub fn has_newest(&self) -> bool {
        self.has(self.history.newest)
    }

    /// A bit for each release, the oldest lowest.
    pub fn mask(&self) -> u64 {
        let History { oldest, newest } = self.history;
        (oldest..=newest).rev().fold(0, |mask, minor| mask << 1 | u64::from(self.has(minor)))
    }

    /// What can follow the word "in", as "Kubernetes 1.26 to 1.30" can.
    pub fn text(&self) -> String {
        let History { oldest, newest } = self.history;
        let spell = |range: &(Option<u32>, Option<u32>)| match *range {
            (None, None) => format!("1.{oldest} to 1.{newest}"),
            (None, Some(last)) => format!("1.{last} and earlier"),
            (Some(first), None) => format!("1.{first} and later"),
            (Some(first), Some(last)) if first == last => format!("1.{first}"),
            (Some(first), Some(last)) => format!("1.{first} to 1.{last}"),
        };
        match self.ranges.as_slice() {
            [] => "no release of Kubernetes".to_owned(),
            ranges => format!("Kubernetes {}", Vec::from_iter(ranges.iter().map(spell)).join(", ")),
        }
    }
}
