//! prost-build's structs for the schema, which pbjson-build gives ProtoJSON.
#![allow(warnings, missing_docs, clippy::all, reason = "other generators wrote this code")]

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::codec::protobuf::Body;

/// A message and its twin have the same protobuf, and are converted through it.
pub trait HasTwin: Body {
    #[doc(hidden)]
    type Twin: prost::Message + Default + Serialize + DeserializeOwned;
}

macro_rules! twin {
    ($ours:ty, $twin:ty) => {
        impl $crate::protojson::ProtoJson for $ours {}

        impl HasTwin for $ours {
            type Twin = $twin;
        }
    };
}

include!(concat!(env!("OUT_DIR"), "/protojson.rs"));
