//! Both formats in both directions, for any kind.

use std::cell::LazyCell;

use k8s_openapi::api::{authorization as openapi_authorization, core as openapi_core};
use k8s_openapi::apiextensions_apiserver::pkg::apis::apiextensions as openapi_extensions;
use k8s_pb::api::{authorization as pb_authorization, core as pb_core};
use k8s_pb::apiextensions_apiserver::pkg::apis::apiextensions as pb_extensions;
use kubewire::api::apiextensions::v1::CustomResourceDefinition;
use kubewire::api::authorization::v1::SubjectAccessReview;
use kubewire::api::core::v1::{Node, Secret};
use kubewire::{Format, Resource, json, protobuf};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::Run;
use crate::support::capture;
use crate::timing::time;

pub fn single(run: &mut Run) {
    let each = ("µs", 1);
    codecs::<
        SubjectAccessReview,
        pb_authorization::v1::SubjectAccessReview,
        openapi_authorization::v1::SubjectAccessReview,
    >(run, "SubjectAccessReview", each, &|| capture("subjectaccessreview.pb"));
    codecs::<Node, pb_core::v1::Node, openapi_core::v1::Node>(run, "Node", each, &|| {
        capture("node.pb")
    });
    codecs::<Secret, pb_core::v1::Secret, openapi_core::v1::Secret>(run, "Secret", each, &secret);
    codecs::<
        CustomResourceDefinition,
        pb_extensions::v1::CustomResourceDefinition,
        openapi_extensions::v1::CustomResourceDefinition,
    >(run, "CRD", each, &|| capture("crd.pb"));
}

fn secret() -> Vec<u8> {
    let mut secret = Secret { type_: "Opaque".into(), ..Default::default() };
    secret.metadata.name = "release".into();
    let noise = (0..1_u32 << 20).map(|index| (index.wrapping_mul(0x9e37_79b9) >> 24) as u8);
    secret.data.insert("archive", noise.collect::<Vec<u8>>());
    protobuf::to_vec(&secret)
}

/// k8s-pb has no envelope, so it is given the bare message.
pub fn codecs<Ours, Pb, Openapi>(
    run: &mut Run,
    name: &str,
    unit: (&'static str, usize),
    make_body: &dyn Fn() -> Vec<u8>,
) where
    Ours: Resource,
    Pb: prost::Message + Default,
    Openapi: Serialize + DeserializeOwned,
{
    let body = LazyCell::new(make_body);
    let object = LazyCell::new(|| protobuf::from_slice::<Ours>(&body).unwrap());
    let bare = LazyCell::new(|| object.encode_to_vec());
    let text = LazyCell::new(|| json::to_vec(&*object));

    run.row(format!("{name}: protobuf decode"), unit, |go| {
        let ours = time(|| protobuf::from_slice::<Ours>(&body).unwrap());
        let pb = time(|| Pb::decode(&bare[..]).unwrap());
        (ours, [Some(go.time("decode", Format::Protobuf, &body)), Some(pb), None])
    });
    run.row(format!("{name}: protobuf encode"), unit, |go| {
        let ours = time(|| protobuf::to_vec(&*object));
        let pb = Pb::decode(&bare[..]).unwrap();
        let pb = time(|| pb.encode_to_vec());
        (ours, [Some(go.time("encode", Format::Protobuf, &body)), Some(pb), None])
    });
    run.row(format!("{name}: JSON decode"), unit, |go| {
        let ours = time(|| json::from_slice::<Ours>(&text).unwrap());
        let openapi = time(|| serde_json::from_slice::<Openapi>(&text).unwrap());
        (ours, [Some(go.time("decode", Format::Json, &text)), None, Some(openapi)])
    });
    run.row(format!("{name}: JSON encode"), unit, |go| {
        let ours = time(|| json::to_vec(&*object));
        let openapi: Openapi = serde_json::from_slice(&text).unwrap();
        let openapi = time(|| serde_json::to_vec(&openapi).unwrap());
        (ours, [Some(go.time("encode", Format::Json, &text)), None, Some(openapi)])
    });
}
