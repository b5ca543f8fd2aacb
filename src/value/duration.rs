//! Signed lengths of time.

#[cfg(test)]
mod tests;
mod text;

use std::cmp::Ordering;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::time::Duration as StdDuration;

use crate::Error;

const MICROSECOND: i64 = 1000;
const MILLISECOND: i64 = 1000 * MICROSECOND;
const SECOND: i64 = 1000 * MILLISECOND;
const MINUTE: i64 = 60 * SECOND;
const HOUR: i64 = 60 * MINUTE;

/// A signed length of time, in nanoseconds: Kubernetes' `metav1.Duration`.
///
/// It reaches about 292 years each way. Its text is Go's: an optional sign, then numbers that each
/// have one of the units `ns`, `us` (or `µs`), `ms`, `s`, `m` and `h`.
///
/// ```
/// use kubewire::Duration;
///
/// let timeout: Duration = "1.5h".parse()?;
/// assert_eq!(timeout.to_string(), "1h30m0s");
/// assert_eq!(timeout.as_secs(), 5400);
/// assert_eq!(std::time::Duration::try_from(timeout)?.as_secs(), 5400);
/// # Ok::<(), kubewire::Error>(())
/// ```
///
/// One that was read from JSON, YAML, CBOR or serde remembers a spelling of up to 32 bytes, and
/// `Serialize` writes that, since a custom resource would take `5m0s` in place of `5m` for a change.
#[derive(Clone, Copy, Default)]
pub struct Duration {
    nanos: i64,
    /// The text that it was read from, if any, and then zeros.
    spelling: [u8; 32],
}

impl PartialEq for Duration {
    fn eq(&self, other: &Self) -> bool {
        self.nanos == other.nanos
    }
}

impl Eq for Duration {}

impl PartialOrd for Duration {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Ord for Duration {
    fn cmp(&self, other: &Self) -> Ordering {
        self.nanos.cmp(&other.nanos)
    }
}

impl Hash for Duration {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.nanos.hash(state);
    }
}

impl Duration {
    /// No time at all.
    pub const ZERO: Self = Self::from_nanos(0);
    /// The most negative duration.
    pub const MIN: Self = Self::from_nanos(i64::MIN);
    /// The longest duration.
    pub const MAX: Self = Self::from_nanos(i64::MAX);

    /// Makes a duration of so many nanoseconds.
    pub const fn from_nanos(nanos: i64) -> Self {
        Self { nanos, spelling: [0; _] }
    }

    /// Makes a duration of so many microseconds, stopping at [`MIN`](Self::MIN) or [`MAX`](Self::MAX).
    pub const fn from_micros(micros: i64) -> Self {
        Self::from_nanos(micros.saturating_mul(MICROSECOND))
    }

    /// Makes a duration of so many milliseconds, stopping at [`MIN`](Self::MIN) or [`MAX`](Self::MAX).
    pub const fn from_millis(millis: i64) -> Self {
        Self::from_nanos(millis.saturating_mul(MILLISECOND))
    }

    /// Makes a duration of so many seconds, stopping at [`MIN`](Self::MIN) or [`MAX`](Self::MAX).
    pub const fn from_secs(seconds: i64) -> Self {
        Self::from_nanos(seconds.saturating_mul(SECOND))
    }

    /// Returns the nanoseconds.
    pub const fn as_nanos(self) -> i64 {
        self.nanos
    }

    /// Returns the whole microseconds, rounded towards zero.
    pub const fn as_micros(self) -> i64 {
        self.nanos / MICROSECOND
    }

    /// Returns the whole milliseconds, rounded towards zero.
    pub const fn as_millis(self) -> i64 {
        self.nanos / MILLISECOND
    }

    /// Returns the whole seconds, rounded towards zero.
    pub const fn as_secs(self) -> i64 {
        self.nanos / SECOND
    }

    /// Returns the seconds, with their fraction.
    pub const fn as_secs_f64(self) -> f64 {
        self.as_secs() as f64 + (self.nanos % SECOND) as f64 / SECOND as f64
    }

    /// Returns whether this is no time at all.
    pub const fn is_zero(self) -> bool {
        self.nanos == 0
    }

    /// Returns whether this is less than zero.
    pub const fn is_negative(self) -> bool {
        self.nanos < 0
    }

    /// Returns the sum, or `None` on overflow.
    #[must_use]
    pub fn checked_add(self, other: Self) -> Option<Self> {
        self.nanos.checked_add(other.nanos).map(Self::from_nanos)
    }

    /// Returns the difference, or `None` on overflow.
    #[must_use]
    pub fn checked_sub(self, other: Self) -> Option<Self> {
        self.nanos.checked_sub(other.nanos).map(Self::from_nanos)
    }

    /// Reads text as Go's `time.ParseDuration` does.
    pub(crate) fn parse(text: &[u8]) -> Result<Self, Error> {
        text::parse(text).map(Self::from_nanos)
    }

    /// The same duration, which remembers the text that it was read from if Go would write another.
    pub(crate) fn spelled(mut self, text: &[u8]) -> Self {
        let is_unusual = self.to_string().as_bytes() != text;
        if let Some(room) = self.spelling.get_mut(..text.len()).filter(|_| is_unusual) {
            room.copy_from_slice(text);
        }
        self
    }

    #[inline]
    pub(crate) fn spelling(&self) -> Option<&str> {
        let text = str::from_utf8(&self.spelling).ok()?.trim_end_matches('\0');
        (!text.is_empty()).then_some(text)
    }

    /// Appends the text, without quotes. It is UTF-8, and needs no escaping in JSON.
    pub(crate) fn write_text(self, out: &mut Vec<u8>) {
        text::write(self.nanos, out);
    }
}

text_traits!(Duration);

#[cfg(feature = "jiff")]
impl From<Duration> for jiff::SignedDuration {
    fn from(duration: Duration) -> Self {
        Self::from_nanos(duration.nanos)
    }
}

#[cfg(feature = "jiff")]
impl TryFrom<jiff::SignedDuration> for Duration {
    type Error = Error;

    /// Fails beyond about 292 years.
    fn try_from(duration: jiff::SignedDuration) -> Result<Self, Error> {
        let nanos = duration.as_nanos().try_into();
        nanos.map(Self::from_nanos).map_err(|_| too_long(duration))
    }
}

impl TryFrom<StdDuration> for Duration {
    type Error = Error;

    /// Fails beyond about 292 years.
    #[inline]
    fn try_from(duration: StdDuration) -> Result<Self, Error> {
        let nanos = duration.as_nanos().try_into();
        nanos.map(Self::from_nanos).map_err(|_| too_long(duration))
    }
}

impl TryFrom<Duration> for StdDuration {
    type Error = Error;

    /// Fails for a negative duration.
    #[inline]
    fn try_from(duration: Duration) -> Result<Self, Error> {
        let nanos = duration.nanos.try_into();
        nanos
            .map(Self::from_nanos)
            .map_err(|_| Error::invalid_value(format_args!("duration {duration} is negative")))
    }
}

#[cold]
fn too_long(duration: impl fmt::Debug) -> Error {
    Error::invalid_value(format_args!(
        "duration {duration:?} is beyond the limit of about 292 years"
    ))
}
