//! Holds a view to the owned value, accessor by accessor. The fuzz target uses it too.

use std::fmt::Write;

use kubewire::api::apiextensions::v1::*;
use kubewire::api::coordination::v1::*;
use kubewire::api::core::v1::*;
use kubewire::api::meta::v1::*;
use kubewire::view::Viewable;
use kubewire::{Bytes, Decoder, Limits, List, Listable, Map, Message, RawJson, Str, View};
use kubewire::{Duration, IntOrString, MicroTime, Quantity, Time};

#[derive(Clone, Copy, PartialEq)]
pub enum Compare {
    /// This allocates nothing unless it fails.
    Accessors,
    AlsoToOwned,
}

pub trait Same<Owned> {
    fn assert_same(self, owned: &Owned, how: Compare);
}

/// Both read `body` as the same object, or both refuse it in the same words. Says which.
pub fn assert_agrees<M: Message>(body: &[u8], limits: Limits) -> bool
where
    for<'a> &'a View<M>: Same<M>,
{
    let mut decoder = Decoder::new().with_limits(limits);
    match (decoder.view::<M>(body), decoder.decode_as::<M>(kubewire::Format::Protobuf, body)) {
        (Ok(view), Ok(owned)) => (*view).assert_same(&owned, Compare::AlsoToOwned),
        (view, owned) => {
            let words = |error: kubewire::Error| (error.kind(), error.to_string());
            assert_eq!(view.err().map(words), owned.err().map(words), "{}", body.escape_ascii());
            return false;
        }
    }
    true
}

macro_rules! by_value {
    ($($type:ty),*) => {$(
        impl Same<$type> for $type {
            fn assert_same(self, owned: &$type, _: Compare) {
                assert_eq!(self, *owned);
            }
        }
    )*};
}

by_value!(bool, i32, i64, Time, MicroTime, Duration);

impl Same<f64> for f64 {
    fn assert_same(self, owned: &f64, _: Compare) {
        assert_eq!(self.to_bits(), owned.to_bits());
    }
}

impl Same<Bytes> for &[u8] {
    fn assert_same(self, owned: &Bytes, _: Compare) {
        assert_eq!(self, owned);
    }
}

impl Same<RawJson> for &[u8] {
    fn assert_same(self, owned: &RawJson, _: Compare) {
        assert_eq!(self, owned.as_bytes());
    }
}

/// The text that is yet to be written.
struct Expected<'a>(&'a str);

impl Write for Expected<'_> {
    fn write_str(&mut self, text: &str) -> std::fmt::Result {
        self.0 = self.0.strip_prefix(text).expect("the same text");
        Ok(())
    }
}

impl Same<Str> for &View<Str> {
    fn assert_same(self, owned: &Str, how: Compare) {
        assert_eq!(self.wire_bytes(), owned.wire_bytes());
        assert_eq!(self, owned.as_str());
        let mut rest = Expected(owned);
        write!(rest, "{self}").unwrap();
        assert_eq!(rest.0, "");
        if how == Compare::AlsoToOwned {
            assert_eq!((self.to_owned(), &*self.to_str()), (owned.clone(), owned.as_str()));
        }
    }
}

impl Same<Quantity> for &View<Quantity> {
    fn assert_same(self, owned: &Quantity, how: Compare) {
        assert_eq!(self.as_str(), owned.as_str());
        assert_eq!((self.to_i64(), self.to_milli()), (owned.to_i64(), owned.to_milli()));
        assert!(how == Compare::Accessors || self.to_owned() == *owned, "{owned}");
    }
}

impl Same<IntOrString> for &View<IntOrString> {
    fn assert_same(self, owned: &IntOrString, how: Compare) {
        assert_eq!(self.as_int(), owned.as_int());
        assert_eq!(self.as_str().is_some(), owned.as_str().is_some());
        assert!(self.as_str().zip(owned.as_str()).is_none_or(|(ours, theirs)| ours == theirs));
        if how == Compare::AlsoToOwned {
            assert_eq!((&self.to_owned(), self.to_string()), (owned, owned.to_string()));
        }
    }
}

impl<V: Same<O>, O> Same<Option<O>> for Option<V> {
    fn assert_same(self, owned: &Option<O>, how: Compare) {
        assert_eq!(self.is_some(), owned.is_some());
        self.into_iter().zip(owned).for_each(|(view, owned)| view.assert_same(owned, how));
    }
}

impl<'a, T> Same<Vec<T>> for &'a View<Vec<T>>
where
    T: Viewable<Ref<'a>: Same<T>> + PartialEq,
{
    fn assert_same(self, owned: &Vec<T>, how: Compare) {
        assert_eq!((self.len(), self.is_empty()), (owned.len(), owned.is_empty()));
        assert!(self.get(owned.len()).is_none());
        self.iter().zip(owned).for_each(|(view, owned)| view.assert_same(owned, how));
        assert!(how == Compare::Accessors || self.to_owned() == *owned, "{owned:?}");
    }
}

impl<'a, V> Same<Map<V>> for &'a View<Map<V>>
where
    V: Viewable<Ref<'a>: Same<V>> + PartialEq,
{
    fn assert_same(self, owned: &Map<V>, how: Compare) {
        assert_eq!((self.len(), self.is_empty()), (owned.len(), owned.is_empty()));
        for ((key, _), (owned_key, owned)) in self.iter().zip(owned) {
            <&View<Str> as Same<Str>>::assert_same(key, owned_key, how);
            self.get(owned_key).unwrap().assert_same(owned, how);
        }
        assert!(how == Compare::Accessors || self.to_owned() == *owned, "{owned:?}");
    }
}

impl<T: Listable> Same<List<T>> for &View<List<T>>
where
    for<'a> <T as Viewable>::Ref<'a>: Same<T>,
{
    fn assert_same(self, owned: &List<T>, how: Compare) {
        <&View<ListMeta> as Same<ListMeta>>::assert_same(self.metadata(), &owned.metadata, how);
        assert_eq!(self.items().len(), owned.items.len());
        self.items().iter().zip(owned).for_each(|(view, owned)| view.assert_same(owned, how));
        assert!(how == Compare::Accessors || self.to_owned() == *owned);
    }
}

/// Compares the named fields by their accessors, and all of them by `to_owned`.
macro_rules! messages {
    ($($type:ty: $($field:ident)*;)*) => {$(
        impl Same<$type> for &View<$type> {
            fn assert_same(self, owned: &$type, how: Compare) {
                $(Same::assert_same(self.$field(), &owned.$field, how);)*
                if how == Compare::AlsoToOwned {
                    assert_eq!(self.to_owned(), *owned);
                }
            }
        }

        impl Same<Box<$type>> for &View<$type> {
            fn assert_same(self, owned: &Box<$type>, how: Compare) {
                Same::<$type>::assert_same(self, owned, how);
            }
        }
    )*};
}
#[allow(unused_imports, reason = "the fuzz target adds no types")]
pub(crate) use messages;

// Between them, these have every type of field in every kind of holder.
messages! {
    ListMeta: resource_version continue_ remaining_item_count;
    ObjectMeta: name generate_name namespace uid resource_version generation creation_timestamp
        deletion_timestamp deletion_grace_period_seconds labels annotations owner_references
        finalizers managed_fields;
    OwnerReference: api_version kind name uid controller block_owner_deletion;
    ManagedFieldsEntry: manager operation time fields_v1;
    FieldsV1: raw;
    Pod: metadata spec status;
    PodSpec: volumes init_containers containers restart_policy termination_grace_period_seconds
        node_selector node_name host_network security_context priority overhead;
    PodSecurityContext: run_as_user run_as_non_root supplemental_groups fs_group;
    Volume: name volume_source;
    VolumeSource: empty_dir;
    EmptyDirVolumeSource: medium size_limit;
    Container: name image command args ports resources liveness_probe stdin;
    ContainerPort: name host_port container_port;
    ResourceRequirements: limits requests;
    Probe: timeout_seconds termination_grace_period_seconds;
    PodStatus: phase conditions start_time pod_ip;
    PodCondition: type_ status last_probe_time last_transition_time;
    Service: metadata spec;
    ServiceSpec: ports selector cluster_ips;
    ServicePort: port target_port app_protocol;
    Secret: metadata immutable data string_data type_;
    Lease: metadata spec;
    LeaseSpec: holder_identity lease_duration_seconds acquire_time renew_time;
    CustomResourceDefinition: metadata spec;
    CustomResourceDefinitionSpec: group versions;
    CustomResourceDefinitionVersion: name served schema;
    CustomResourceValidation: open_api_v3_schema;
    JSONSchemaProps: type_ default maximum minimum enum_ required all_of not properties
        additional_properties dependencies;
    JSONSchemaPropsOrBool: allows schema;
    JSONSchemaPropsOrStringArray: schema property;
    JSON: raw;
}
