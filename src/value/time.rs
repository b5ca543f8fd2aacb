//! Points in time, to the second and to the microsecond.

mod calendar;
mod rfc3339;
#[cfg(test)]
mod tests;

use std::fmt;
use std::time::{Duration as StdDuration, SystemTime, UNIX_EPOCH};

use self::rfc3339::Precision;
use crate::Error;

/// 0001-01-01T00:00:00Z, which Go uses for "no time".
const ZERO_SECONDS: i64 = -62_135_596_800;
const MICROS_PER_SECOND: i32 = 1_000_000;
const NANOS_PER_SECOND: i128 = 1_000_000_000;

/// A point in time, in whole seconds: Kubernetes' `metav1.Time`.
///
/// The default is Go's zero time, the start of the year 1, which means "not set" and is `null` in
/// JSON. Text is RFC 3339: it is read with any offset and written in UTC. Whatever makes a `Time`
/// from something finer drops the fraction, rounding towards the past.
///
/// ```
/// use kubewire::Time;
/// use std::time::Duration;
///
/// let started: Time = "2024-05-01T12:00:00.75+02:00".parse()?;
/// assert_eq!(started.to_string(), "2024-05-01T10:00:00Z");
///
/// let finished = Time::from_unix_seconds(1_714_557_690);
/// assert_eq!(finished.duration_since(started), Some(Duration::from_secs(90)));
/// # Ok::<(), kubewire::Error>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Time {
    seconds: i64,
}

/// A point in time, in whole microseconds: Kubernetes' `metav1.MicroTime`.
///
/// It is like [`Time`], but its text has exactly six digits of fraction, also when it is read.
///
/// ```
/// use kubewire::MicroTime;
///
/// let renewed: MicroTime = "2024-05-01T10:00:00.250000Z".parse()?;
/// assert_eq!(renewed.subsec_micros(), 250_000);
/// assert!("2024-05-01T10:00:00.25Z".parse::<MicroTime>().is_err());
/// # Ok::<(), kubewire::Error>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct MicroTime {
    seconds: i64,
    /// Less than a second, counted forwards from `seconds`.
    micros: u32,
}

impl Time {
    /// Go's zero time, 0001-01-01T00:00:00Z, which means "not set".
    pub const ZERO: Self = Self::from_unix_seconds(ZERO_SECONDS);

    /// Makes the time that is `seconds` after the start of 1970.
    pub const fn from_unix_seconds(seconds: i64) -> Self {
        Self { seconds }
    }

    /// Reads a protobuf timestamp. Go ignores its nanoseconds.
    #[inline]
    pub(crate) fn from_wire(seconds: i64, _nanos: i32) -> Self {
        Self { seconds }
    }

    /// Returns the protobuf seconds and nanoseconds, or `None` for the empty message.
    #[inline]
    pub(crate) fn to_wire(self) -> Option<(i64, i32)> {
        (!self.is_zero()).then_some((self.seconds, 0))
    }

    /// Reads RFC 3339 text as Go does.
    #[inline]
    pub(crate) fn parse(text: &[u8]) -> Result<Self, Error> {
        rfc3339::parse(text, Precision::Seconds).map(Self::from)
    }

    /// Appends the text, without quotes.
    #[inline]
    pub(crate) fn write_text(self, out: &mut Vec<u8>) {
        rfc3339::write(self.into(), Precision::Seconds, out);
    }
}

impl MicroTime {
    /// Go's zero time, 0001-01-01T00:00:00.000000Z, which means "not set".
    pub const ZERO: Self = Self::from_unix_seconds(ZERO_SECONDS);

    /// Makes the time that is `seconds` after the start of 1970.
    pub const fn from_unix_seconds(seconds: i64) -> Self {
        Self { seconds, micros: 0 }
    }

    /// Makes the time that is `micros` microseconds after the start of 1970.
    pub const fn from_unix_micros(micros: i64) -> Self {
        Self {
            seconds: micros.div_euclid(MICROS_PER_SECOND as i64),
            micros: micros.rem_euclid(MICROS_PER_SECOND as i64) as u32,
        }
    }

    /// Returns the microseconds since the start of 1970.
    pub const fn unix_micros(self) -> i128 {
        self.seconds as i128 * MICROS_PER_SECOND as i128 + self.micros as i128
    }

    /// Returns the microseconds since [`unix_seconds`](Self::unix_seconds), from 0 to 999,999.
    pub const fn subsec_micros(self) -> u32 {
        self.micros
    }

    /// Reads a protobuf timestamp. Like Go, it cuts `nanos` towards zero, and only then carries.
    #[inline]
    pub(crate) fn from_wire(seconds: i64, nanos: i32) -> Self {
        let micros = nanos / 1000;
        Self {
            seconds: seconds.wrapping_add(micros.div_euclid(MICROS_PER_SECOND).into()),
            micros: micros.rem_euclid(MICROS_PER_SECOND) as u32,
        }
    }

    /// Returns the protobuf seconds and nanoseconds, or `None` for the empty message.
    #[inline]
    pub(crate) fn to_wire(self) -> Option<(i64, i32)> {
        (!self.is_zero()).then_some((self.seconds, self.micros as i32 * 1000))
    }

    /// Reads RFC 3339 text with six digits of fraction as Go does.
    #[inline]
    pub(crate) fn parse(text: &[u8]) -> Result<Self, Error> {
        rfc3339::parse(text, Precision::Micros)
    }

    /// Appends the text, without quotes.
    #[inline]
    pub(crate) fn write_text(self, out: &mut Vec<u8>) {
        rfc3339::write(self, Precision::Micros, out);
    }

    fn unix_nanos(self) -> i128 {
        self.unix_micros() * 1000
    }

    #[inline]
    fn from_unix_nanos(nanos: i128) -> Option<Self> {
        Some(Self {
            seconds: nanos.div_euclid(NANOS_PER_SECOND).try_into().ok()?,
            micros: (nanos.rem_euclid(NANOS_PER_SECOND) / 1000) as u32,
        })
    }
}

impl From<Time> for MicroTime {
    #[inline]
    fn from(time: Time) -> Self {
        Self::from_unix_seconds(time.seconds)
    }
}

impl From<MicroTime> for Time {
    /// Drops the fraction of a second.
    #[inline]
    fn from(time: MicroTime) -> Self {
        Self::from_unix_seconds(time.seconds)
    }
}

/// Implements what both types share, by way of the finer one.
macro_rules! point_in_time {
    ($name:ident) => {
        impl $name {
            /// Returns the time of the system's clock.
            #[inline]
            pub fn now() -> Self {
                SystemTime::now().into()
            }

            /// Returns whether this is [`ZERO`](Self::ZERO), which means "not set".
            #[inline]
            pub fn is_zero(self) -> bool {
                self == Self::ZERO
            }

            /// Returns the whole seconds since the start of 1970, rounded towards the past.
            pub const fn unix_seconds(self) -> i64 {
                self.seconds
            }

            /// Returns the time `duration` later, or `None` if its seconds overflow an `i64`.
            #[must_use]
            #[inline]
            pub fn checked_add(self, duration: StdDuration) -> Option<Self> {
                self.shifted(signed_nanos(duration))
            }

            /// Returns the time `duration` earlier, or `None` if its seconds overflow an `i64`.
            #[must_use]
            #[inline]
            pub fn checked_sub(self, duration: StdDuration) -> Option<Self> {
                self.shifted(-signed_nanos(duration))
            }

            /// Returns how long after `earlier` this is, or `None` if it is before it.
            #[inline]
            pub fn duration_since(self, earlier: Self) -> Option<StdDuration> {
                let (end, start) = (MicroTime::from(self), MicroTime::from(earlier));
                unsigned_duration(end.unix_nanos() - start.unix_nanos())
            }

            #[inline]
            fn shifted(self, nanos: i128) -> Option<Self> {
                MicroTime::from_unix_nanos(MicroTime::from(self).unix_nanos() + nanos)
                    .map(Self::from)
            }
        }

        impl Default for $name {
            #[inline]
            fn default() -> Self {
                Self::ZERO
            }
        }

        text_traits!($name);

        #[cfg(feature = "jiff")]
        impl From<jiff::Timestamp> for $name {
            fn from(timestamp: jiff::Timestamp) -> Self {
                saturating_from_nanos(timestamp.as_nanosecond()).into()
            }
        }

        impl From<SystemTime> for $name {
            #[inline]
            fn from(time: SystemTime) -> Self {
                let nanos = match time.duration_since(UNIX_EPOCH) {
                    Ok(after) => signed_nanos(after),
                    Err(before) => -signed_nanos(before.duration()),
                };
                saturating_from_nanos(nanos).into()
            }
        }

        #[cfg(feature = "jiff")]
        impl TryFrom<$name> for jiff::Timestamp {
            type Error = Error;

            /// Fails outside jiff's range, which ends about a day before the year 9999 does.
            fn try_from(time: $name) -> Result<Self, Error> {
                let MicroTime { seconds, micros } = time.into();
                Self::new(seconds, micros as i32 * 1000)
                    .map_err(|_| out_of_range(time, "jiff::Timestamp"))
            }
        }

        impl TryFrom<$name> for SystemTime {
            type Error = Error;

            /// Fails outside the range of the platform's clock.
            #[inline]
            fn try_from(time: $name) -> Result<Self, Error> {
                let nanos = MicroTime::from(time).unix_nanos();
                match unsigned_duration(nanos) {
                    Some(after) => UNIX_EPOCH.checked_add(after),
                    None => unsigned_duration(-nanos).and_then(|ago| UNIX_EPOCH.checked_sub(ago)),
                }
                .ok_or_else(|| out_of_range(time, "SystemTime"))
            }
        }
    };
}

point_in_time!(Time);
point_in_time!(MicroTime);

fn signed_nanos(duration: StdDuration) -> i128 {
    // A duration has fewer than 2^94 nanoseconds.
    duration.as_nanos() as i128
}

#[inline]
fn unsigned_duration(nanos: i128) -> Option<StdDuration> {
    let seconds = nanos.div_euclid(NANOS_PER_SECOND).try_into().ok()?;
    Some(StdDuration::new(seconds, (nanos % NANOS_PER_SECOND) as u32))
}

/// For clocks, none of which reaches beyond an `i64` of seconds.
#[inline]
fn saturating_from_nanos(nanos: i128) -> MicroTime {
    let nearest_end = if nanos < 0 { i64::MIN } else { i64::MAX };
    MicroTime::from_unix_nanos(nanos).unwrap_or(MicroTime::from_unix_seconds(nearest_end))
}

#[cold]
fn out_of_range(time: impl fmt::Display, target: &str) -> Error {
    Error::invalid_value(format_args!("time {time} is outside the range of {target}"))
}
