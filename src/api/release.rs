use std::fmt;
use std::str::FromStr;

use super::{NEWEST_RELEASE, OLDEST_RELEASE};
use crate::error::{Error, quote};
use crate::schema::Releases;

/// One of the minor releases of Kubernetes that the schema covers.
///
/// It is read from `1.30`, or from a version as a server reports it.
///
/// ```
/// use kubewire::Release;
///
/// let release: Release = "v1.30.4-gke.100".parse()?;
/// assert_eq!((release.minor(), release.to_string()), (30, "1.30".into()));
/// assert!(Release::OLDEST < release && release < Release::NEWEST);
/// assert!("1.23".parse::<Release>().is_err());
/// # Ok::<(), kubewire::Error>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Release(u32);

impl Release {
    /// The first release that the schema covers.
    pub const OLDEST: Release = Release(OLDEST_RELEASE);
    /// The release whose bytes this crate writes. It moves on with the crate.
    pub const NEWEST: Release = Release(NEWEST_RELEASE);

    /// The 30 of 1.30.
    pub const fn minor(self) -> u32 {
        self.0
    }

    /// Its place in a mask of releases.
    pub(crate) const fn bit(self) -> u64 {
        1 << (self.0 - OLDEST_RELEASE)
    }

    /// The oldest of the releases that validation is held to.
    #[cfg(feature = "arbitrary")]
    pub(crate) const OLDEST_JUDGE: Release = Release(34);

    pub(crate) fn all() -> impl Iterator<Item = Release> {
        (OLDEST_RELEASE..=NEWEST_RELEASE).map(Release)
    }
}

impl Releases {
    pub(crate) fn has(&self, release: Release) -> bool {
        self.mask & release.bit() != 0
    }
}

impl FromStr for Release {
    type Err = Error;

    #[inline]
    fn from_str(text: &str) -> Result<Release, Error> {
        let version = text.strip_prefix('v').unwrap_or(text);
        let minor = version.strip_prefix("1.").and_then(|rest| rest.split(['.', '-', '+']).next());
        let known = Release::all().find(|release| minor == Some(&release.0.to_string()));
        known.ok_or_else(|| {
            let (oldest, newest, text) = (Release::OLDEST, Release::NEWEST, quote(text.as_bytes()));
            Error::invalid_value(format_args!(
                "expected a release of Kubernetes from {oldest} to {newest}, found {text}"
            ))
        })
    }
}

impl fmt::Display for Release {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("1.{}", self.0))
    }
}

impl fmt::Debug for Release {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
