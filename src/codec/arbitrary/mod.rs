//! Makes messages and values from a fuzzer's bytes.

mod fill;
mod raw_json;
mod scalars;

use ::arbitrary::{Arbitrary, Result, Unstructured};
pub(crate) use fill::fill;

use crate::{Map, Str};

macro_rules! impl_arbitrary {
    ($(<$T:ident: $bound:path>)? for $type:ty) => {
        impl<'a $(, $T: $bound)?> ::arbitrary::Arbitrary<'a> for $type {
            #[inline]
            fn arbitrary(u: &mut ::arbitrary::Unstructured<'a>) -> ::arbitrary::Result<Self> {
                let mut message = Self::default();
                $crate::codec::arbitrary::fill(&mut message, u)?;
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
