//! The copy of an object's metadata that kube's traits see.

use k8s_openapi::apimachinery::pkg::apis::meta::v1 as openapi;
use kubewire::api::meta::v1::ObjectMeta;

/// A copy to read, without managedFields: as JSON trees they outweigh the whole object. A server keeps
/// its own when it is sent none, whereas entries without their fields would erase every owner.
pub(crate) fn copy(meta: &ObjectMeta) -> openapi::ObjectMeta {
    if meta.managed_fields.is_empty() {
        return meta.into();
    }
    let mut meta = meta.clone();
    meta.managed_fields.clear();
    meta.into()
}

/// Takes over the fields of `edited` that differ from `before`, which is the copy of `meta` that it
/// was made from. The rest keep what a copy lacks.
pub(crate) fn write_back(
    meta: &mut ObjectMeta,
    before: &openapi::ObjectMeta,
    edited: &openapi::ObjectMeta,
) {
    let mut converted = ObjectMeta::from(edited);
    let entries = converted.managed_fields.iter_mut().zip(edited.managed_fields.iter().flatten());
    for (entry, edited) in entries {
        if let Some(index) = before.managed_fields.iter().flatten().position(|it| it == edited) {
            entry.clone_from(&meta.managed_fields[index]);
        }
    }
    macro_rules! keep_unchanged {
        ($($field:ident)+) => {$(
            if edited.$field == before.$field {
                converted.$field = std::mem::take(&mut meta.$field);
            }
        )+};
    }
    keep_unchanged!(
        annotations creation_timestamp deletion_grace_period_seconds deletion_timestamp finalizers
        generate_name generation labels managed_fields name namespace owner_references
        resource_version self_link uid
    );
    // `converted` knows which fields are `None`, and so not to be mentioned in a patch.
    converted.unknown_fields.copy_from(&meta.unknown_fields);
    *meta = converted;
}
