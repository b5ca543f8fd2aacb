//! Exact arithmetic, in machine integers where they suffice.

use std::iter::Sum;
use std::ops::{Add, AddAssign, Mul, MulAssign, Neg, Sub, SubAssign};

use super::{Quantity, spell};

/// How far apart the leading digits of two terms may be. A short exponent could otherwise ask for
/// a sum of two billion digits.
const MAX_PLACES_APART: i64 = 1000;

impl Quantity {
    /// Returns the exact sum, or `None` beyond the [limit](Self#limits) on operands of unlike size.
    #[must_use]
    #[inline]
    pub fn checked_add(&self, other: &Self) -> Option<Self> {
        self.combine(other, false).ok()
    }

    /// Returns the exact difference, or `None` beyond the [limit](Self#limits) on operands of unlike
    /// size.
    #[must_use]
    #[inline]
    pub fn checked_sub(&self, other: &Self) -> Option<Self> {
        self.combine(other, true).ok()
    }

    /// Adds or subtracts. Past the limit, the error is the larger term alone.
    #[inline]
    fn combine(&self, other: &Self, subtract: bool) -> Result<Self, Self> {
        let format = if self.is_zero() { other } else { self }.format();
        if let (Some(left), Some(right)) = (self.nanos(), other.nanos())
            && let Some(sum) = left.checked_add(if subtract { -right } else { right })
        {
            return Ok(spell::nanos(sum, format));
        }

        let (left, right) = (self.decimal(), other.decimal());
        let right = if subtract { right.negated() } else { right };
        let apart = left.leading_place() - right.leading_place();
        if left.is_zero() || right.is_zero() || apart.abs() <= MAX_PLACES_APART {
            Ok(spell::decimal(left.plus(right), format))
        } else if apart > 0 {
            Err(spell::decimal(left, format))
        } else {
            // In its own format, since another might have to write out all its zeros.
            Err(spell::decimal(right, other.format()))
        }
    }
}

macro_rules! additive_operator {
    ($operator:ident::$method:ident, $assign:ident::$assign_method:ident, subtract: $subtract:literal) => {
        impl $operator<&Quantity> for &Quantity {
            type Output = Quantity;

            #[inline]
            fn $method(self, other: &Quantity) -> Quantity {
                self.combine(other, $subtract).unwrap_or_else(|larger| larger)
            }
        }

        impl $operator<Quantity> for &Quantity {
            type Output = Quantity;

            #[inline]
            fn $method(self, other: Quantity) -> Quantity {
                self.$method(&other)
            }
        }

        impl $operator<&Quantity> for Quantity {
            type Output = Quantity;

            #[inline]
            fn $method(self, other: &Quantity) -> Quantity {
                (&self).$method(other)
            }
        }

        impl $operator for Quantity {
            type Output = Quantity;

            #[inline]
            fn $method(self, other: Quantity) -> Quantity {
                (&self).$method(&other)
            }
        }

        impl $assign<&Quantity> for Quantity {
            #[inline]
            fn $assign_method(&mut self, other: &Quantity) {
                *self = (&*self).$method(other);
            }
        }

        impl $assign for Quantity {
            #[inline]
            fn $assign_method(&mut self, other: Quantity) {
                self.$assign_method(&other);
            }
        }
    };
}

additive_operator!(Add::add, AddAssign::add_assign, subtract: false);
additive_operator!(Sub::sub, SubAssign::sub_assign, subtract: true);

impl Mul<i64> for &Quantity {
    type Output = Quantity;

    #[inline]
    fn mul(self, factor: i64) -> Quantity {
        if let Some(product) = self.nanos().and_then(|nanos| nanos.checked_mul(factor.into())) {
            return spell::nanos(product, self.format());
        }
        let product = self.decimal().times(factor.unsigned_abs());
        let product = if factor < 0 { product.negated() } else { product };
        spell::decimal(product, self.format())
    }
}

impl Mul<i64> for Quantity {
    type Output = Quantity;

    #[inline]
    fn mul(self, factor: i64) -> Quantity {
        &self * factor
    }
}

impl MulAssign<i64> for Quantity {
    #[inline]
    fn mul_assign(&mut self, factor: i64) {
        *self = &*self * factor;
    }
}

impl Neg for &Quantity {
    type Output = Quantity;

    #[inline]
    fn neg(self) -> Quantity {
        self * -1
    }
}

impl Neg for Quantity {
    type Output = Quantity;

    #[inline]
    fn neg(self) -> Quantity {
        -&self
    }
}

impl Sum for Quantity {
    fn sum<I: Iterator<Item = Self>>(terms: I) -> Self {
        terms.fold(Self::ZERO, Add::add)
    }
}

impl<'a> Sum<&'a Quantity> for Quantity {
    fn sum<I: Iterator<Item = &'a Self>>(terms: I) -> Self {
        terms.fold(Self::ZERO, Add::add)
    }
}
