//! Makes objects from seeds or from a fuzzer's bytes, and finds the smallest that fails.

use std::fmt::{self, Debug, Display, Formatter};
use std::marker::PhantomData;
use std::ops::{Deref, DerefMut};
use std::panic::{self, AssertUnwindSafe};

use ::arbitrary::{Arbitrary, Error, Result, Unstructured};

use super::diff::Compared;
use super::manifest;
use super::shrink::Shrinker;
use super::subject::Subject;
use super::valid::dice::{Dice, MOST_BYTES, mix};
use crate::api::kind::HasRules;
use crate::codec::arbitrary::fill::fill;
use crate::{Kind, Object, Release};

/// Makes objects that a server accepts.
///
/// ```
/// # #[cfg(feature = "core")] {
/// use kubewire::{api::core::v1::Pod, arbitrary::valid};
///
/// let pod = valid::<Pod>().seeded(7);
/// assert!(!pod.spec.containers.is_empty() && pod.validate().is_empty());
/// # }
/// ```
pub fn valid<T: Subject + HasRules>() -> Generator<T> {
    Generator { is_valid: true, ..wild() }
}

/// Makes objects that are right only on the wire, as their own [`Arbitrary`] does.
pub fn wild<T: Subject>() -> Generator<T> {
    Generator { is_valid: false, release: None, kind: None, of: PhantomData }
}

/// A source of [`valid`] or [`wild`] objects. With the feature `proptest` it is a strategy.
pub struct Generator<T> {
    pub(super) is_valid: bool,
    release: Option<Release>,
    kind: Option<Kind>,
    of: PhantomData<fn() -> T>,
}

impl<T: Subject> Generator<T> {
    /// Sets only the fields that this release has.
    #[must_use]
    pub fn release(self, release: Release) -> Generator<T> {
        Generator { release: Some(release), ..self }
    }

    /// The object of this seed, which is the same on every machine.
    pub fn seeded(&self, seed: u64) -> T {
        let words: [u64; MOST_BYTES / 8] =
            std::array::from_fn(|index| mix(mix(seed) ^ index as u64));
        let bytes = words.map(u64::to_le_bytes);
        self.arbitrary(&mut Unstructured::new(bytes.as_flattened())).expect("some kind is enabled")
    }

    /// An object from a fuzzer's bytes. A valid one takes up to 1,024 of them.
    ///
    /// # Errors
    ///
    /// Only for an [`Object`], if no enabled kind will do.
    pub fn arbitrary(&self, u: &mut Unstructured<'_>) -> Result<T> {
        let suits = |kind: &Kind| {
            let releases = kind.info().releases.zip(self.release);
            (!self.is_valid || kind.table.rules.is_covered_kind)
                && releases.is_none_or(|(releases, release)| releases.has(release))
        };
        let mut object = T::empty(self.kind, &suits, u)?;
        let message = object.message_mut().ok_or(Error::IncorrectFormat)?;
        if self.is_valid {
            let dice = Dice::new(u.bytes(u.len().min(MOST_BYTES))?);
            super::valid::fill(message, dice, self.release.unwrap_or(Release::NEWEST));
        } else {
            fill(message, u, self.release.map_or(u64::MAX, Release::bit))?;
        }
        Ok(object)
    }

    /// Tries each seed in turn, and [shrinks](Self::shrink) the first object that `fails`. A panic counts
    /// as a failure.
    ///
    /// ```
    /// # #[cfg(feature = "core")] {
    /// use kubewire::{api::core::v1::Pod, arbitrary::valid};
    ///
    /// let case = valid::<Pod>().find(0..2000, |pod| pod.spec.host_network).unwrap();
    /// assert!(case.to_string().ends_with("  hostNetwork: true\n"));
    /// assert!(valid::<Pod>().seeded(case.seed.unwrap()).spec.host_network);
    /// # }
    /// ```
    pub fn find(
        &self,
        seeds: impl IntoIterator<Item = u64>,
        mut fails: impl FnMut(&T) -> bool,
    ) -> Option<Case<T>> {
        let (seed, object) = seeds
            .into_iter()
            .map(|seed| (seed, self.seeded(seed)))
            .find(|(_, it)| fails_or_panics(&mut fails, it))?;
        Some(Case { seed: Some(seed), ..self.shrink(object, fails) })
    }

    /// Drops fields and items and simplifies values, for as long as the object still `fails`. A
    /// valid object stays valid.
    pub fn shrink(&self, object: T, mut fails: impl FnMut(&T) -> bool) -> Case<T> {
        let mut shrinker = Shrinker::new(object, self.is_valid);
        while let Some(candidate) = shrinker.propose() {
            if fails_or_panics(&mut fails, candidate) {
                shrinker.accept();
            }
        }
        Case { object: shrinker.current().clone(), seed: None }
    }
}

fn fails_or_panics<T>(fails: &mut impl FnMut(&T) -> bool, object: &T) -> bool {
    panic::catch_unwind(AssertUnwindSafe(|| fails(object))).unwrap_or(true)
}

impl Generator<Object> {
    /// Makes objects of this kind alone. `None` if they are to be valid, and it has no
    /// [rules](Kind::has_rules).
    #[must_use]
    pub fn of_kind(self, kind: Kind) -> Option<Generator<Object>> {
        (!self.is_valid || kind.has_rules()).then_some(Generator { kind: Some(kind), ..self })
    }
}

impl<T> Clone for Generator<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Generator<T> {}

impl<T> Debug for Generator<T> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("Generator");
        fields
            .field("is_valid", &self.is_valid)
            .field("release", &self.release)
            .field("kind", &self.kind)
            .finish()
    }
}

/// An object that a server accepts, as a fuzz target's input. It prints as a manifest.
///
/// ```
/// # #[cfg(feature = "core")] {
/// use kubewire::api::core::v1::Pod;
/// use kubewire::arbitrary::{Unstructured, Valid};
///
/// let Valid(pod): Valid<Pod> = Unstructured::new(b"any bytes").arbitrary().unwrap();
/// assert!(pod.validate().is_empty());
/// # }
/// ```
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Valid<T>(pub T);

impl<'a, T: Subject + HasRules> Arbitrary<'a> for Valid<T> {
    fn arbitrary(u: &mut Unstructured<'a>) -> Result<Valid<T>> {
        valid().arbitrary(u).map(Valid)
    }
}

/// A generated object, which it derefs to. It prints as a manifest in YAML, with its seed.
///
/// Like any manifest, that shows a Secret's data.
// It is not `Clone`, so that `case.clone()` is the object.
#[non_exhaustive]
pub struct Case<T> {
    /// The object, which may have been shrunk.
    pub object: T,
    /// The seed that makes it again, as it was before it was shrunk.
    pub seed: Option<u64>,
}

impl<T: PartialEq> PartialEq<T> for Case<T> {
    fn eq(&self, other: &T) -> bool {
        self.object == *other
    }
}

macro_rules! wrapper {
    ($name:ident, $object:tt, |$it:ident| $seed:expr) => {
        impl<T> Deref for $name<T> {
            type Target = T;

            fn deref(&self) -> &T {
                &self.$object
            }
        }

        impl<T> DerefMut for $name<T> {
            fn deref_mut(&mut self) -> &mut T {
                &mut self.$object
            }
        }

        impl<T: Subject> Compared for $name<T> {
            type Object = T;

            fn object(&self) -> &T {
                self
            }
        }

        impl<T: Subject> Display for $name<T> {
            fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
                let $it = self;
                manifest::write(f, &self.$object, $seed)
            }
        }

        /// It starts on a line of its own, since a test prints it after a name.
        impl<T: Subject> Debug for $name<T> {
            fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
                write!(f, "\n{self}")
            }
        }
    };
}
wrapper!(Valid, 0, |_it| None);
wrapper!(Case, object, |it| it.seed);
