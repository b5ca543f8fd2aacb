//! These hold if they compile.

use std::fmt::Debug;
use std::hash::Hash;
use std::sync::Arc;

use kubewire::api::core::v1::{Pod, PodList};
use kubewire::api::meta::v1::Table;
use kubewire::stream::{
    DocumentDecoder, Event, FailedItem, ListDecoder, ListEncoder, ListHead, WatchDecoder,
    WatchEncoder,
};
use kubewire::{
    Decode, Decoder, Duration, Encode, Encoder, Error, ErrorKind, FieldProblem, Format,
    IntOrString, Limits, Map, MediaType, Message, MicroTime, Object, Quantity, RawJson, Scope,
    Serde, Str, Time, UnknownFields, prost,
};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

macro_rules! assert_impl {
    ([$($bounds:tt)*] for $($type:ty),*) => {
        const _: () = {
            const fn check<T: $($bounds)*>() {}
            $(check::<$type>();)*
        };
    };
}

assert_impl!([Message + Default + prost::Message + prost::Name] for Pod, PodList);
assert_impl!([Decode + Encode] for Pod, PodList, Table, Object, Serde<Value>);
assert_impl!([Encode] for Arc<Pod>, Arc<Object>);
assert_impl!(
    [Clone + Debug + Eq + Hash + Send + Sync + Serialize + DeserializeOwned]
    for Pod, PodList, Table, Object, Str, Map<Str>, Quantity, IntOrString, Time, MicroTime,
    Duration, RawJson
);
assert_impl!([Copy + Debug + Eq + Hash + Send + Sync] for Format, MediaType, ErrorKind, Scope);
assert_impl!([Clone + Debug + Eq + Hash + Send + Sync] for FieldProblem, UnknownFields);
assert_impl!([Clone + Debug + Eq + Send + Sync] for Event<Pod>, FailedItem, Limits);
assert_impl!([Clone + Debug + Send + Sync] for Decoder, Encoder, WatchEncoder, ListHead);
assert_impl!(
    [Debug + Send + Sync]
    for WatchDecoder<Pod>, ListDecoder<Pod>, DocumentDecoder<Pod>, ListEncoder
);
assert_impl!([std::error::Error + Into<std::io::Error> + Send + Sync + 'static] for Error);
assert_impl!([Copy + Debug + Send + Sync] for kubewire::Kind, kubewire::QuantityFormat);
assert_impl!([Clone + Ord] for Str, Quantity, Time, MicroTime, Duration);
assert_impl!(
    [Debug + Iterator + Send + Sync]
    for kubewire::protobuf::Inspection<'_>, kubewire::stream::Reader<WatchDecoder<Pod>, &[u8]>
);
#[cfg(feature = "yaml")]
assert_impl!([Debug + Iterator + Send + Sync] for kubewire::yaml::Documents<'_, Pod>);
