//! Makes messages and values from a fuzzer's bytes.

pub(crate) mod fill;
pub(crate) mod hints;
mod raw_json;
mod scalars;
pub(crate) mod words;

use ::arbitrary::{Arbitrary, Result, Unstructured};

use crate::{Map, Str};

macro_rules! impl_arbitrary {
    ($(<$T:ident: $bound:path>)? for $type:ty) => {
        impl<'a $(, $T: $bound)?> ::arbitrary::Arbitrary<'a> for $type {
            #[inline]
            fn arbitrary(u: &mut ::arbitrary::Unstructured<'a>) -> ::arbitrary::Result<Self> {
                let mut message = Self::default();
                $crate::codec::arbitrary::fill::fill(&mut message, u, u64::MAX)?;
                Ok(message)
            }
        }
    };
}
pub(crate) use impl_arbitrary;

impl<'a, V: Arbitrary<'a>> Arbitrary<'a> for Map<V> {
    fn arbitrary(u: &mut Unstructured<'a>) -> Result<Map<V>> {
        let mut map = Map::new();
        for _ in 0..scalars::length(u)? {
            map.insert(Str::arbitrary(u)?, V::arbitrary(u)?);
        }
        Ok(map)
    }
}
