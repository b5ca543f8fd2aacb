//! Exact decimal numbers of any size, for the amounts that do not fit a machine integer.
//!
//! Digits stay in base ten, so that reading and printing take linear time.

use std::cmp::Ordering;
use std::iter;

use super::NANO_EXPONENT;

/// A number in its one normal form, so that equal numbers have equal fields.
///
/// A digit's "place" is the power of ten that it counts.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(super) struct Decimal {
    negative: bool,
    /// From 0 to 9, lowest first, with no zero at either end. Zero has none.
    digits: Vec<u8>,
    last_place: i64,
}

impl Decimal {
    /// Makes a number from its digits, lowest first, and the place of the lowest.
    pub(super) fn new(negative: bool, mut digits: Vec<u8>, last_place: i64) -> Self {
        let Some(low_zeros) = digits.iter().position(|&digit| digit != 0) else {
            return Self::default();
        };
        while digits.last() == Some(&0) {
            digits.pop();
        }
        digits.drain(..low_zeros);
        Self { negative, digits, last_place: last_place + low_zeros as i64 }
    }

    pub(super) fn is_zero(&self) -> bool {
        self.digits.is_empty()
    }

    pub(super) fn last_place(&self) -> i64 {
        self.last_place
    }

    pub(super) fn leading_place(&self) -> i64 {
        self.last_place + self.digits.len() as i64 - 1
    }

    pub(super) fn negated(mut self) -> Self {
        self.negative = !self.negative && !self.is_zero();
        self
    }

    pub(super) fn times(mut self, factor: u64) -> Self {
        if factor == 1 {
            return self;
        }
        let mut carry = 0_u128;
        // A factor has at most 20 digits.
        self.digits.extend([0; 20]);
        for digit in &mut self.digits {
            carry += u128::from(*digit) * u128::from(factor);
            *digit = (carry % 10) as u8;
            carry /= 10;
        }
        Self::new(self.negative, self.digits, self.last_place)
    }

    /// Takes time and memory for every place from the lowest digit of either number to the highest.
    pub(super) fn plus(self, other: Self) -> Self {
        let (larger, smaller) = match self.cmp_magnitude(&other) {
            Ordering::Less => (other, self),
            _ => (self, other),
        };
        if smaller.is_zero() {
            return larger;
        }
        let direction = if larger.negative == smaller.negative { 1 } else { -1 };
        let last_place = larger.last_place.min(smaller.last_place);
        let mut carry = 0;
        let digits = (last_place..=larger.leading_place() + 1).map(|place| {
            let sum = larger.digit_at(place) + direction * smaller.digit_at(place) + carry;
            carry = sum.div_euclid(10);
            sum.rem_euclid(10) as u8
        });
        Self::new(larger.negative, digits.collect(), last_place)
    }

    /// Divides by 1024, if that gives a whole number.
    pub(super) fn whole_quotient_by_1024(&self) -> Option<Self> {
        // 1024 is 10^10 / 5^10.
        let mut quotient = self.clone().times(5_u64.pow(10));
        quotient.last_place -= 10;
        (quotient.last_place >= 0).then_some(quotient)
    }

    /// Rounds away from zero, to have no digit below `place`.
    pub(super) fn rounded_up_to(mut self, place: i64) -> Self {
        if self.is_zero() || self.last_place >= place {
            return self;
        }
        // The lowest digit is not zero, so something is always cut off.
        let cut = (place - self.last_place).min(self.digits.len() as i64);
        self.digits.drain(..cut as usize);
        Self::new(self.negative, self.digits, place).plus(Self::new(self.negative, vec![1], place))
    }

    /// Limits the magnitude, keeping the sign.
    pub(super) fn capped_at(self, limit: Self) -> Self {
        match self.cmp_magnitude(&limit) {
            Ordering::Greater => Self { negative: self.negative, ..limit },
            _ => self,
        }
    }

    /// Returns the number in billionths, unless that overflows or a digit is finer.
    pub(super) fn to_nanos(&self) -> Option<i128> {
        let zeros = u32::try_from(self.last_place - NANO_EXPONENT).ok()?;
        let count = self
            .digits
            .iter()
            .try_rfold(0_i128, |count, &digit| count.checked_mul(10)?.checked_add(digit.into()))?;
        let magnitude = count.checked_mul(10_i128.checked_pow(zeros)?)?;
        Some(if self.negative { -magnitude } else { magnitude })
    }

    pub(super) fn to_f64(&self) -> f64 {
        if self.is_zero() {
            return 0.0;
        }
        // The standard parser rounds correctly, and accepts all text of this form.
        let text = format!("{}e{}", self.count_of_place(self.last_place), self.last_place);
        text.parse().unwrap_or(f64::NAN)
    }

    /// Writes the sign and the digits down to `place`, which is not above the last one.
    pub(super) fn count_of_place(&self, place: i64) -> String {
        let sign = self.negative.then_some('-');
        let digits = self.digits.iter().rev().map(|digit| char::from(b'0' + digit));
        let zeros = iter::repeat_n('0', (self.last_place - place) as usize);
        sign.into_iter().chain(digits).chain(zeros).collect()
    }

    fn digit_at(&self, place: i64) -> i8 {
        let index = usize::try_from(place - self.last_place).ok();
        index.and_then(|index| self.digits.get(index)).map_or(0, |&digit| digit as i8)
    }

    fn cmp_magnitude(&self, other: &Self) -> Ordering {
        let size = |number: &Self| (!number.is_zero()).then(|| number.leading_place());
        size(self)
            .cmp(&size(other))
            .then_with(|| self.digits.iter().rev().cmp(other.digits.iter().rev()))
    }
}

impl From<u64> for Decimal {
    fn from(number: u64) -> Self {
        Self::new(false, vec![1], 0).times(number)
    }
}

impl PartialOrd for Decimal {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Ord for Decimal {
    fn cmp(&self, other: &Self) -> Ordering {
        match (self.negative, other.negative) {
            (false, false) => self.cmp_magnitude(other),
            (true, true) => other.cmp_magnitude(self),
            (false, true) => Ordering::Greater,
            (true, false) => Ordering::Less,
        }
    }
}
