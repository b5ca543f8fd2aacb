//! Between Unix seconds and dates of the proleptic Gregorian calendar.
//!
//! Years are counted from March here, which puts each leap day at the end of its year.

const SECONDS_PER_DAY: u64 = 86_400;
const DAYS_PER_400_YEARS: u64 = 146_097;

/// Counting starts on 1 March of this year, as in Go. An earlier time wraps round to the far
/// future there, and so it does here.
const FIRST_YEAR: i64 = -292_277_022_400;
/// The days from 0000-03-01 to 1970-01-01.
const YEAR_0_TO_EPOCH_DAYS: u64 = 719_468;
const EPOCH_DAY: u64 = FIRST_YEAR.unsigned_abs() / 400 * DAYS_PER_400_YEARS + YEAR_0_TO_EPOCH_DAYS;

/// A date and a time of day, in UTC.
pub(super) struct DateTime {
    pub(super) year: i64,
    pub(super) month: u32,
    pub(super) day: u32,
    pub(super) hour: u32,
    pub(super) minute: u32,
    pub(super) second: u32,
}

impl DateTime {
    #[inline]
    pub(super) fn from_unix_seconds(seconds: i64) -> Self {
        let elapsed = (EPOCH_DAY * SECONDS_PER_DAY).wrapping_add_signed(seconds);
        let second_of_day = (elapsed % SECONDS_PER_DAY) as u32;

        // In quarter days, centuries and years each have a constant length.
        let quarter_days = elapsed / SECONDS_PER_DAY * 4 + 3;
        let century = quarter_days / DAYS_PER_400_YEARS;
        let quarter_days = (quarter_days % DAYS_PER_400_YEARS) as u32 / 4 * 4 + 3;
        let year_of_century = quarter_days / 1461;
        let day_of_year = quarter_days % 1461 / 4;

        let months_after_march = (day_of_year * 5 + 2) / 153;
        let next_year = months_after_march >= 10;
        Self {
            year: FIRST_YEAR
                + century as i64 * 100
                + i64::from(year_of_century + u32::from(next_year)),
            month: months_after_march + 3 - if next_year { 12 } else { 0 },
            day: day_of_year - days_before(months_after_march) + 1,
            hour: second_of_day / 3600,
            minute: second_of_day / 60 % 60,
            second: second_of_day % 60,
        }
    }

    /// For a year of four digits, with every field in range.
    #[inline]
    pub(super) fn unix_seconds(&self) -> i64 {
        let (year, months_after_march) = match self.month {
            1 | 2 => (self.year - 1, self.month + 9),
            _ => (self.year, self.month - 3),
        };
        // One more cycle keeps January of the year 0 positive.
        let years = (year + 400) as u32;
        let leap_days = years / 4 - years / 100 + years / 400;
        let days = years * 365 + leap_days + days_before(months_after_march) + self.day - 1;
        let days = i64::from(days) - (DAYS_PER_400_YEARS + YEAR_0_TO_EPOCH_DAYS) as i64;
        days * SECONDS_PER_DAY as i64 + i64::from(self.hour * 3600 + self.minute * 60 + self.second)
    }

    #[inline]
    pub(super) fn days_in_month(&self) -> u32 {
        crate::syntax::date::days_in_month(self.year, self.month)
    }
}

/// From March on, every five months have 153 days.
#[inline]
fn days_before(months_after_march: u32) -> u32 {
    (months_after_march * 153 + 2) / 5
}
