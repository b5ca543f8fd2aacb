//! The copy of an object's metadata that kube's traits see.

use k8s_openapi::apimachinery::pkg::apis::meta::v1 as openapi;
use kubewire::api::meta::v1::ObjectMeta;

/// Leaves out the field sets of managedFields: as JSON trees they outweigh the whole object.
pub(crate) fn copy(meta: &ObjectMeta) -> openapi::ObjectMeta {
    if meta.managed_fields.is_empty() {
        return meta.into();
    }
    let mut meta = meta.clone();
    meta.managed_fields.iter_mut().for_each(|entry| entry.fields_v1 = None);
    meta.into()
}

/// Takes over the fields that differ from a fresh [`copy`]. The rest keep what a copy lacks.
pub(crate) fn write_back(meta: &mut ObjectMeta, edited: &openapi::ObjectMeta) {
    let (before, mut converted) = (copy(meta), ObjectMeta::from(edited));
    let entries = converted.managed_fields.iter_mut().zip(edited.managed_fields.iter().flatten());
    for (entry, edited) in entries {
        if let Some(index) = before.managed_fields.iter().flatten().position(|it| it == edited) {
            entry.clone_from(&meta.managed_fields[index]);
        }
    }
    macro_rules! take_changed {
        ($($field:ident)+) => {$(
            if edited.$field != before.$field {
                meta.$field = converted.$field;
            }
        )+};
    }
    take_changed!(
        annotations creation_timestamp deletion_grace_period_seconds deletion_timestamp finalizers
        generate_name generation labels managed_fields name namespace owner_references
        resource_version self_link uid
    );
}
