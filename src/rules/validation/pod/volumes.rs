//! Volumes, and what uses them.

use std::any::Any;
use std::collections::{HashMap, HashSet};

use super::container::field_path;
use super::each_container;
use crate::api::core::v1::*;
use crate::rules::ProblemKind::*;
use crate::rules::by_type;
use crate::rules::validation::place::At;

const FILE_FIELDS: &[&str] = &[
    "metadata.annotations",
    "metadata.labels",
    "metadata.name",
    "metadata.namespace",
    "metadata.uid",
];

pub(super) fn check(message: &dyn Any, at: At<'_>) {
    by_type!(message.downcast_ref():
        VolumeMount => |it| {
            let has_both = !it.sub_path.is_empty() && !it.sub_path_expr.is_empty();
            at.field("subPathExpr").conflict_if(has_both, "it cannot be set beside subPath");
            let is_recursive = matches!(it.recursive_read_only.as_deref(), Some("Enabled" | "IfPossible"));
            let propagates = it.mount_propagation.as_deref().is_some_and(|it| it != "None");
            at.field("recursiveReadOnly").conflict_if(is_recursive && (!it.read_only || propagates), "it needs readOnly, and no mountPropagation");
        },
        DownwardAPIVolumeFile => |it| {
            it.field_ref.iter().for_each(|it| field_path(it, FILE_FIELDS, at.field("fieldRef")));
            let is_unnamed = it.resource_field_ref.iter().any(|it| it.container_name.is_empty());
            at.field("resourceFieldRef.containerName").require_for(is_unnamed, "in a volume");
        },
        ProjectedVolumeSource => |it| {
            let mut paths = HashSet::new();
            at.each("sources", &it.sources, |it, at| {
                let keys = it.config_map.iter().flat_map(|it| &it.items).chain(it.secret.iter().flat_map(|it| &it.items));
                let facts = it.downward_api.iter().flat_map(|it| &it.items).map(|it| &it.path);
                for path in keys.map(|it| &it.path).chain(facts).filter(|path| !path.is_empty()) {
                    at.unique(&mut paths, path, "path");
                }
            });
        },
    );
}

pub(super) fn mounts(spec: &PodSpec, at: At<'_>) {
    // Each volume, and whether it is a claim's.
    let mut volumes: HashMap<&str, bool> = HashMap::from_iter(spec.volumes.iter().map(|it| {
        let source = &it.volume_source;
        (it.name.as_str(), source.persistent_volume_claim.is_some() || source.ephemeral.is_some())
    }));
    #[cfg(feature = "apps")]
    let claims = at
        .object::<crate::api::apps::v1::StatefulSet>()
        .map(|set| &set.spec.volume_claim_templates);
    #[cfg(not(feature = "apps"))]
    let claims = None::<&Vec<PersistentVolumeClaim>>;
    volumes.extend(claims.into_iter().flatten().map(|claim| (claim.metadata.name.as_str(), true)));

    each_container(spec, at, |container, _, at| {
        let find = |name: &str, at: At<'_>| {
            let is_claim = volumes.get(name).copied();
            if is_claim.is_none() && !name.is_empty() {
                at.field("name").not_found(name, "volume");
            }
            is_claim
        };
        let is_privileged = container.security_context.iter().any(|it| it.privileged == Some(true));
        at.each("volumeMounts", &container.volume_mounts, |mount, at| {
            find(&mount.name, at);
            let is_shared = mount.mount_propagation.as_deref() == Some("Bidirectional");
            at.field("mountPropagation").conflict_if(
                is_shared && !is_privileged,
                "Bidirectional is only for a privileged container",
            );
        });
        if container.volume_devices.is_empty() {
            return;
        }
        let mounted: HashSet<_> = container.volume_mounts.iter().map(|mount| &mount.name).collect();
        at.each("volumeDevices", &container.volume_devices, |device, at| {
            at.field("name").conflict_if(
                find(&device.name, at) == Some(false),
                "only a claim's volume can be a device",
            );
            at.field("name").refuse_if(
                mounted.contains(&device.name),
                Duplicate,
                "the volume is mounted too",
            );
        });
    });
}
