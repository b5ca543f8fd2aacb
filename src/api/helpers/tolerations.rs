//! Whether a pod may run on a tainted node.

use crate::api::core::v1::{Taint, Toleration, TolerationOperator};

impl Toleration {
    /// Returns whether this toleration covers `taint`.
    ///
    /// ```
    /// use kubewire::api::core::v1::{Taint, TaintKey, Toleration, TolerationOperator};
    ///
    /// let taint = Taint { key: TaintKey::NODE_NOT_READY.into(), ..Default::default() };
    /// let operator = TolerationOperator::EXISTS.into();
    /// let everything = Toleration { operator, ..Default::default() };
    /// assert!(everything.tolerates(&taint));
    /// ```
    ///
    /// An empty key or effect stands for any. `Lt` and `Gt` ask whether the taint's value is less
    /// or greater than this one, and hold only between integers without a `+` or leading zeros. An
    /// operator that this version does not know covers nothing.
    #[inline]
    pub fn tolerates(&self, taint: &Taint) -> bool {
        let integers = || plain_integer(&taint.value).zip(plain_integer(&self.value));
        (self.key.is_empty() || self.key == taint.key)
            && (self.effect.is_empty() || self.effect == taint.effect)
            && match self.operator.as_str() {
                TolerationOperator::EXISTS => true,
                TolerationOperator::EQUAL | "" => self.value == taint.value,
                TolerationOperator::LT => integers().is_some_and(|(value, bound)| value < bound),
                TolerationOperator::GT => integers().is_some_and(|(value, bound)| value > bound),
                _ => false,
            }
    }
}

#[inline]
fn plain_integer(text: &str) -> Option<i64> {
    text.parse().ok().filter(|&number| itoa::Buffer::new().format(number) == text)
}
