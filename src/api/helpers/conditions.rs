//! The lists of conditions in a status.

#[cfg(feature = "batch")]
use crate::api::batch::v1::{Job, JobConditionType};
#[cfg(feature = "core")]
use crate::api::core::v1::{Pod, PodConditionType};
use crate::api::meta::v1::ConditionStatus;
use crate::{Message, Str, Time};

/// Reads and changes a list of conditions, which are told apart by their type.
///
/// It is implemented for a `Vec` of [`meta::v1::Condition`](crate::api::meta::v1::Condition), which
/// is the one for custom resources, and for a `Vec` of any kind's own condition type, such as
/// `PodCondition`. It cannot be implemented outside this crate.
///
/// ```
/// use kubewire::Conditions;
/// use kubewire::api::meta::v1::{Condition, ConditionStatus};
///
/// let ready = Condition {
///     type_: "Ready".into(),
///     status: ConditionStatus::TRUE.into(),
///     reason: "Deployed".into(),
///     ..Default::default()
/// };
/// let mut conditions = Vec::new();
/// assert!(conditions.set(ready.clone()));
/// assert!(conditions.is_true("Ready"));
/// assert!(!conditions.find("Ready").unwrap().last_transition_time.is_zero());
///
/// // Nothing changes, so there is no status to write.
/// assert!(!conditions.set(ready));
/// ```
pub trait Conditions: Sealed {
    /// The type of the items.
    type Condition;

    /// Returns the first condition of this type.
    fn find(&self, type_: &str) -> Option<&Self::Condition>;

    /// Returns whether the condition of this type is there, with the status `True`.
    fn is_true(&self, type_: &str) -> bool;

    /// Adds `condition`, or puts it in the place of the one of its type. Returns whether that
    /// changed the list.
    ///
    /// While the status stays the same, so does the `last_transition_time` in the list. With a new
    /// status it becomes that of `condition` or, if that is not set, the present time. Every other
    /// field is that of `condition`, and the old one's unknown fields stay unless it has its own.
    fn set(&mut self, condition: Self::Condition) -> bool;

    /// Removes every condition of this type. Returns whether there was one.
    fn unset(&mut self, type_: &str) -> bool;
}

#[cfg(feature = "schemars")]
impl crate::api::meta::v1::Condition {
    /// The schema of a list that is keyed by `type`, in which each manager applies its own
    /// conditions. Needs the feature `schemars`.
    ///
    /// ```
    /// use kubewire::api::meta::v1::Condition;
    ///
    /// // On a field: #[schemars(schema_with = "Condition::list_schema")]
    /// let schema = Condition::list_schema(&mut Default::default());
    /// assert_eq!(schema.as_value()["x-kubernetes-list-map-keys"][0], "type");
    /// ```
    #[inline]
    pub fn list_schema(_: &mut schemars::SchemaGenerator) -> schemars::Schema {
        crate::codec::json_schema::keyed_list(&crate::api::meta::v1::info::CONDITION, &["type"])
    }
}

impl<C: AnyCondition> Conditions for Vec<C> {
    type Condition = C;

    fn find(&self, type_: &str) -> Option<&C> {
        self.iter().find(|condition| condition.condition_type() == type_)
    }

    fn is_true(&self, type_: &str) -> bool {
        self.find(type_)
            .is_some_and(|condition| condition.condition_status() == ConditionStatus::TRUE)
    }

    fn set(&mut self, mut condition: C) -> bool {
        if let Some(time) = condition.transition_time().filter(|time| time.is_zero()) {
            *time = Time::now();
        }
        let is_same_type = |old: &&mut C| old.condition_type() == condition.condition_type();
        let Some(old) = self.iter_mut().find(is_same_type) else {
            self.push(condition);
            return true;
        };
        if old.condition_status() == condition.condition_status()
            && let (Some(since), Some(time)) = (old.transition_time(), condition.transition_time())
        {
            *time = *since;
        }
        if condition.unknown_fields().is_empty() {
            condition.unknown_fields_mut().copy_from(old.unknown_fields());
        }
        // What the old one held and the new one lacks is cleared, and a patch must say so.
        let held = old.set_fields() | old.unknown_fields().given();
        condition.unknown_fields_mut().give(held);
        std::mem::replace(old, condition) != *old
    }

    fn unset(&mut self, type_: &str) -> bool {
        self.extract_if(.., |condition| condition.condition_type() == type_).count() > 0
    }
}

pub trait Sealed {}

impl<C: AnyCondition> Sealed for Vec<C> {}

/// A message named `*Condition` that has a type and a status. The generator finds them.
pub trait AnyCondition: Message {
    fn condition_type(&self) -> &Str;
    fn condition_status(&self) -> &Str;
    /// `None` for a type without that field.
    #[inline]
    fn transition_time(&mut self) -> Option<&mut Time> {
        None
    }
}

macro_rules! condition {
    ($type:ty $(, $time:ident)?) => {
        impl $crate::api::helpers::AnyCondition for $type {
            #[inline]
            fn condition_type(&self) -> &$crate::Str {
                &self.type_
            }

            #[inline]
            fn condition_status(&self) -> &$crate::Str {
                &self.status
            }

            $(
                #[inline]
                fn transition_time(&mut self) -> Option<&mut $crate::Time> {
                    Some(&mut self.$time)
                }
            )?
        }
    };
}
pub(crate) use condition;

#[cfg(feature = "batch")]
impl Job {
    /// Returns whether the Job has ended in success: its condition `Complete` is true.
    ///
    /// ```
    /// let body = br#"{"status": {"conditions": [{"type": "Complete", "status": "True"}]}}"#;
    /// let job: kubewire::api::batch::v1::Job = kubewire::json::from_slice(body)?;
    /// assert!(job.is_complete() && !job.is_failed());
    /// # Ok::<(), kubewire::Error>(())
    /// ```
    #[inline]
    pub fn is_complete(&self) -> bool {
        self.status.conditions.is_true(JobConditionType::COMPLETE)
    }

    /// Returns whether the Job has given up: its condition `Failed` is true. A Job that will try a
    /// failed pod again has not.
    #[inline]
    pub fn is_failed(&self) -> bool {
        self.status.conditions.is_true(JobConditionType::FAILED)
    }
}

#[cfg(feature = "core")]
impl Pod {
    /// Returns whether the Pod can serve requests: its condition `Ready` is true.
    ///
    /// ```
    /// let body = br#"{"status": {"conditions": [{"type": "Ready", "status": "True"}]}}"#;
    /// let pod: kubewire::api::core::v1::Pod = kubewire::json::from_slice(body)?;
    /// assert!(pod.is_ready());
    /// # Ok::<(), kubewire::Error>(())
    /// ```
    #[inline]
    pub fn is_ready(&self) -> bool {
        self.status.conditions.is_true(PodConditionType::READY)
    }
}
