//! Converts between kubewire's `ObjectMeta` and k8s-openapi's.

use std::collections::BTreeMap;

use k8s_openapi::apimachinery::pkg::apis::meta::v1 as openapi;
use k8s_openapi::jiff::Timestamp;
use kubewire::api::meta::v1::{ManagedFieldsEntry, ObjectMeta, OwnerReference};
use kubewire::{Map, RawJson, Str, Time};

/// Leaves out the field sets of managedFields: as JSON trees they outweigh the whole object.
pub(super) fn copy(meta: &ObjectMeta) -> openapi::ObjectMeta {
    openapi::ObjectMeta {
        annotations: map(&meta.annotations),
        creation_timestamp: time(meta.creation_timestamp),
        deletion_grace_period_seconds: meta.deletion_grace_period_seconds,
        deletion_timestamp: meta.deletion_timestamp.and_then(time),
        finalizers: list(&meta.finalizers, String::from),
        generate_name: text(&meta.generate_name),
        generation: (meta.generation != 0).then_some(meta.generation),
        labels: map(&meta.labels),
        managed_fields: list(&meta.managed_fields, manager),
        name: text(&meta.name),
        namespace: text(&meta.namespace),
        owner_references: list(&meta.owner_references, owner),
        resource_version: text(&meta.resource_version),
        self_link: text(&meta.self_link),
        uid: text(&meta.uid),
    }
}

/// Takes over the fields that differ from a fresh [`copy`]. The rest keep what a copy lacks.
pub(super) fn write_back(meta: &mut ObjectMeta, edited: &openapi::ObjectMeta) {
    let before = copy(meta);
    macro_rules! take_changed {
        ($($field:ident),+ => $convert:expr) => {$(
            if edited.$field != before.$field {
                meta.$field = $convert(edited.$field.clone());
            }
        )+};
    }
    take_changed!(generate_name, name, namespace, resource_version, self_link, uid => text_back);
    take_changed!(annotations, labels => |map| Option::map_or_else(map, Map::new, Map::from));
    take_changed!(creation_timestamp => |time| time_back(time).unwrap_or_default());
    take_changed!(deletion_timestamp => time_back);
    take_changed!(deletion_grace_period_seconds => Option::from);
    take_changed!(generation => Option::unwrap_or_default);
    take_changed!(finalizers => |names| list_back(names, Str::from));
    take_changed!(owner_references => |owners| list_back(owners, owner_back));
    take_changed!(managed_fields => |entries| list_back(entries, |entry| {
        let original = meta.managed_fields.iter().find(|original| manager(original) == entry);
        original.cloned().unwrap_or_else(|| manager_back(entry))
    }));
}

fn text(text: &Str) -> Option<String> {
    (!text.is_empty()).then(|| text.into())
}

fn text_back(text: Option<String>) -> Str {
    text.map(Str::from).unwrap_or_default()
}

fn map(map: &Map<Str>) -> Option<BTreeMap<String, String>> {
    (!map.is_empty()).then(|| map.iter().map(|(key, value)| (key.into(), value.into())).collect())
}

fn list<'a, T, U>(items: &'a [T], convert: impl Fn(&'a T) -> U) -> Option<Vec<U>> {
    (!items.is_empty()).then(|| items.iter().map(convert).collect())
}

fn list_back<T, U>(items: Option<Vec<T>>, convert: impl Fn(T) -> U) -> Vec<U> {
    items.into_iter().flatten().map(convert).collect()
}

fn time(time: Time) -> Option<openapi::Time> {
    let seconds = time.unix_seconds().clamp(Timestamp::MIN.as_second(), Timestamp::MAX.as_second());
    Timestamp::from_second(seconds).ok().filter(|_| !time.is_zero()).map(openapi::Time)
}

fn time_back(time: Option<openapi::Time>) -> Option<Time> {
    time.map(|time| Time::from_unix_seconds(time.0.as_second()))
}

fn owner(owner: &OwnerReference) -> openapi::OwnerReference {
    openapi::OwnerReference {
        api_version: owner.api_version.to_string(),
        block_owner_deletion: owner.block_owner_deletion,
        controller: owner.controller,
        kind: owner.kind.to_string(),
        name: owner.name.to_string(),
        uid: owner.uid.to_string(),
    }
}

fn owner_back(owner: openapi::OwnerReference) -> OwnerReference {
    OwnerReference {
        api_version: owner.api_version.into(),
        block_owner_deletion: owner.block_owner_deletion,
        controller: owner.controller,
        kind: owner.kind.into(),
        name: owner.name.into(),
        uid: owner.uid.into(),
        ..Default::default()
    }
}

fn manager(entry: &ManagedFieldsEntry) -> openapi::ManagedFieldsEntry {
    openapi::ManagedFieldsEntry {
        api_version: text(&entry.api_version),
        fields_type: text(&entry.fields_type),
        fields_v1: None,
        manager: text(&entry.manager),
        operation: text(&entry.operation),
        subresource: text(&entry.subresource),
        time: entry.time.and_then(time),
    }
}

fn manager_back(entry: openapi::ManagedFieldsEntry) -> ManagedFieldsEntry {
    let fields = entry.fields_v1.map(|fields| RawJson::from_wire(fields.0.to_string().as_bytes()));
    ManagedFieldsEntry {
        api_version: text_back(entry.api_version),
        fields_type: text_back(entry.fields_type),
        fields_v1: fields.map(Into::into),
        manager: text_back(entry.manager),
        operation: text_back(entry.operation),
        subresource: text_back(entry.subresource),
        time: time_back(entry.time),
        ..Default::default()
    }
}
