//! Any serde value as a patch, without the unset fields of the structs in it.

use std::collections::BTreeSet;

use serde::{Serialize, Serializer};

use super::pointers::{Place, Pointers};
use super::tree::members;
use crate::codec::serde::selection::Selection;
use crate::codec::serde::short_name;
use crate::syntax::json::items;
use crate::syntax::json::printable::printable;
use crate::syntax::json::text::write_string;
use crate::{RawJson, Result};

/// Serializes a value so that kubewire's structs, wherever they stand in it, have only
/// [the fields that are set](super::apply). That makes it fit for a patch.
///
/// ```
/// # #[cfg(feature = "core")] {
/// use kubewire::{api::core::v1::ServicePort, patch::Sparse};
/// use serde_json::json;
///
/// let ports = vec![ServicePort { port: 80, ..Default::default() }];
/// assert_eq!(json!({"ports": ports}), json!({"ports": [{"port": 80, "targetPort": 0}]}));
/// assert_eq!(json!({"ports": Sparse(&ports)}), json!({"ports": [{"port": 80}]}));
/// # }
/// ```
///
/// It goes inside `json!`, as here, since a finished `Value` holds no structs any more. The fields
/// of your own types are written as their `Serialize` has it.
#[derive(Clone, Copy, Debug)]
pub struct Sparse<T>(pub T);

impl<T: Serialize> Sparse<T> {
    /// Marks a field of your own type as sparse, so that the type is safe to patch with through any
    /// client.
    ///
    /// ```
    /// # #[cfg(feature = "core")] {
    /// use kubewire::{api::core::v1::PodTemplateSpec, patch::Sparse};
    ///
    /// #[derive(Default, serde::Serialize)]
    /// struct RunnerSpec {
    ///     #[serde(serialize_with = "Sparse::field")]
    ///     template: PodTemplateSpec,
    /// }
    ///
    /// let mut spec = RunnerSpec::default();
    /// spec.template.metadata.labels.insert("app", "ci");
    /// assert_eq!(
    ///     serde_json::to_string(&spec).unwrap(),
    ///     r#"{"template":{"metadata":{"labels":{"app":"ci"}}}}"#,
    /// );
    /// # }
    /// ```
    ///
    /// # Errors
    ///
    /// Fails if the value's own `Serialize` does.
    pub fn field<S: Serializer>(value: &T, serializer: S) -> Result<S::Ok, S::Error> {
        Selection::Set.during(|| value.serialize(serializer))
    }

    /// The body of a request. It is JSON that means the same as YAML, which is how a server reads
    /// an apply.
    ///
    /// # Errors
    ///
    /// Fails if the value's `Serialize` does, or if a map has keys that JSON cannot hold.
    pub fn to_json(&self) -> Result<RawJson> {
        self.to_json_with::<[&str; 0]>([])
    }

    /// Like [`to_json`](Sparse::to_json), and also writes the fields at these JSON Pointers when
    /// they are not set, as [`apply_with`](super::apply_with) does.
    ///
    /// ```
    /// # #[cfg(feature = "core")] {
    /// use kubewire::{api::core::v1::PodSpec, patch::Sparse};
    ///
    /// let pods = [PodSpec::default()];
    /// let body = Sparse(&pods).to_json_with(["/0/hostNetwork"])?;
    /// assert_eq!(body.to_string(), r#"[{"hostNetwork":false}]"#);
    /// # }
    /// # Ok::<(), kubewire::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// Fails as [`to_json`](Sparse::to_json) does, or if a pointer does not lead to a value.
    pub fn to_json_with<I: IntoIterator<Item: AsRef<str>>>(&self, explicit: I) -> Result<RawJson> {
        let explicit: Vec<_> = explicit.into_iter().collect();
        let mut json = RawJson::from_value(self)?;
        if !explicit.is_empty() {
            let all = Selection::All.during(|| RawJson::from_value(&self.0))?;
            let (pointers, mut out) = (Pointers::new(&explicit), Vec::new());
            add_explicit(&mut out, Some(json.as_json()), all.as_json(), pointers.root())?;
            pointers.check_reached(short_name::<T>())?;
            json = RawJson::from_checked(&out);
        }
        Ok(RawJson::from_checked(printable(json.as_json()).as_bytes()))
    }
}

impl<T: Serialize> Serialize for Sparse<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Sparse::field(&self.0, serializer)
    }
}

/// Writes `set`, with what the pointers name in `all`: the same value with every field.
fn add_explicit(out: &mut Vec<u8>, set: Option<&[u8]>, all: &[u8], place: Place<'_>) -> Result<()> {
    let close = |out: &mut Vec<u8>, bracket| {
        out.pop_if(|last| *last == b',');
        out.push(bracket);
    };
    if let Some(set) = set.filter(|_| !place.leads_on()) {
        out.extend_from_slice(set);
    } else if let Some(all) = members(all)? {
        let set = members(set.unwrap_or(b"{}"))?.unwrap_or_default();
        out.push(b'{');
        for key in set.keys().chain(all.keys()).collect::<BTreeSet<_>>() {
            let (start, set) = (out.len(), set.get(key).copied());
            write_string(out, key.as_bytes());
            out.push(b':');
            match (place.member(key), all.get(key).copied().or(set), set) {
                (Some(place), Some(all), _) => add_explicit(out, set, all, place)?,
                (_, _, Some(set)) => out.extend_from_slice(set),
                _ => {
                    out.truncate(start);
                    continue;
                }
            }
            out.push(b',');
        }
        close(out, b'}');
    } else if let (Some(all), Some(set)) = (items(all)?, items(set.unwrap_or(b"[]"))?) {
        out.push(b'[');
        for (index, (all, set)) in all.into_iter().zip(set).enumerate() {
            match place.item(index) {
                Some(place) => add_explicit(out, Some(set), all, place)?,
                None => out.extend_from_slice(set),
            }
            out.push(b',');
        }
        close(out, b']');
    } else {
        out.extend_from_slice(set.unwrap_or(all));
    }
    Ok(())
}
