//! ConfigMaps, Secrets and claims of volumes.

use std::any::Any;

use super::formats;
use super::place::At;
use crate::api::core::v1::*;
use crate::rules::ProblemKind::*;
use crate::rules::by_type;
use crate::schema::rules::TextFormat::ConfigKey;
use crate::syntax::json::scan::whole_value;

const MOST_BYTES: usize = 1 << 20;

pub(super) fn check(message: &dyn Any, at: At<'_>) {
    by_type!(message.downcast_ref():
        ConfigMap => |it| {
            for key in it.binary_data.keys().filter(|key| it.data.contains_key(key.as_str())) {
                at.field("binaryData").key(key).report(Duplicate, &"data has this key too");
            }
            let texts = it.data.values().map(|text| text.wire_bytes().len());
            let size = texts.chain(it.binary_data.values().map(|bytes| bytes.len())).sum();
            at.field("data").no_longer(size, MOST_BYTES, "bytes");
        },
        Secret => |it| secret(it, at),
        PersistentVolumeClaimSpec => |it| claim(it, at),
    );
}

fn secret(it: &Secret, at: At<'_>) {
    let is_bad = |key: &crate::Str| key.is_empty() || !formats::holds(ConfigKey, key);
    for (name, has_bad_key) in
        [("data", it.data.keys().any(is_bad)), ("stringData", it.string_data.keys().any(is_bad))]
    {
        if has_bad_key {
            let wanted = formats::description(ConfigKey);
            at.field(name).report(Malformed, &format_args!("one of its keys is not {wanted}"));
        }
    }
    // A server puts `stringData` over `data`.
    let get = |key: &str| {
        it.string_data.get(key).map(|it| it.wire_bytes()).or(it.data.get(key).map(|it| &**it))
    };
    let keys = it
        .data
        .keys()
        .filter(|key| !it.string_data.contains_key(key.as_str()))
        .chain(it.string_data.keys());
    at.field("data").no_longer(
        keys.filter_map(|key| get(key)).map(<[u8]>::len).sum(),
        MOST_BYTES,
        "bytes",
    );

    let needed: &[&str] = match it.type_.as_str() {
        SecretType::TLS => &["tls.crt", "tls.key"],
        SecretType::DOCKERCFG => &[".dockercfg"],
        SecretType::DOCKERCONFIGJSON => &[".dockerconfigjson"],
        SecretType::SSH_AUTH => &["ssh-privatekey"],
        SecretType::BASIC_AUTH if get("username").is_none() => &["password"],
        _ => &[],
    };
    for &key in needed {
        let (name, data) = (key.into(), at.field("data"));
        data.key(&name).require_for(get(key).is_none(), "for this type of Secret");
        let is_broken =
            key.starts_with(".docker") && get(key).is_some_and(|it| whole_value(it).is_err());
        data.key(&name).refuse_if(is_broken, Malformed, "it is not JSON");
    }
    if it.type_ == SecretType::SERVICE_ACCOUNT_TOKEN {
        let name = "kubernetes.io/service-account.name".into();
        let is_missing = it
            .metadata
            .annotations
            .get("kubernetes.io/service-account.name")
            .is_none_or(|it| it.is_empty());
        at.field("metadata.annotations")
            .key(&name)
            .require_for(is_missing, "for this type of Secret");
    }
}

fn claim(it: &PersistentVolumeClaimSpec, at: At<'_>) {
    let is_exclusive = |mode: &crate::Str| mode == PersistentVolumeAccessMode::READ_WRITE_ONCE_POD;
    let is_mixed =
        it.access_modes.iter().any(is_exclusive) && !it.access_modes.iter().all(is_exclusive);
    at.field("accessModes")
        .conflict_if(is_mixed, "ReadWriteOncePod cannot stand beside another mode");
    let (storage, at_storage) =
        (it.resources.requests.get("storage"), at.field("resources.requests.storage"));
    at_storage.require(storage.is_some());
    at_storage.refuse_if(
        storage.is_some_and(|it| it.signum() <= 0),
        OutOfRange,
        "it must be more than zero",
    );
    if let Some(source) = &it.data_source_ref
        && source.namespace.is_none()
        && source.api_group.as_deref().is_none_or(str::is_empty)
    {
        at.field("dataSourceRef.kind").allow(&source.kind, &["PersistentVolumeClaim"]);
    }
    if let (Some(old), Some(new)) = (&it.data_source, &it.data_source_ref) {
        let differs =
            (&old.api_group, &old.kind, &old.name) != (&new.api_group, &new.kind, &new.name);
        at.field("dataSource")
            .conflict_if(differs && new.namespace.is_none(), "it must equal dataSourceRef");
    }
}
