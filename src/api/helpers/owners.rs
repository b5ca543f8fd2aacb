//! References to objects, and to their owners.

#[cfg(feature = "core")]
use crate::api::core::v1::ObjectReference;
use crate::api::meta::v1::{ObjectMeta, OwnerReference};
#[cfg(feature = "core")]
use crate::error::quote;
#[cfg(feature = "core")]
use crate::schema::type_meta::split_api_version;
#[cfg(feature = "core")]
use crate::{Error, HasMetadata, Result, Str};

impl ObjectMeta {
    /// Returns the reference to the owner that controls the object.
    pub fn controller(&self) -> Option<&OwnerReference> {
        self.owner_references.iter().find(|owner| owner.controller == Some(true))
    }

    /// Makes `owner` the controller of the object, which is then deleted with it. Needs the feature
    /// `core`.
    ///
    /// `owner` is a borrowed object of any kind of this crate, or the [`ObjectReference`] of any
    /// other, such as a custom resource. A server takes the result only if it has the owner's uid.
    ///
    /// ```
    /// use kubewire::api::core::v1::{ConfigMap, Service};
    ///
    /// let body = br#"{"metadata": {"name": "web", "namespace": "shop", "uid": "4f1c"}}"#;
    /// let mut service: Service = kubewire::json::from_slice(body)?;
    ///
    /// let mut config = ConfigMap::default();
    /// config.metadata.namespace = "shop".into();
    /// config.metadata.set_controller(&service)?;
    /// assert_eq!(config.metadata.controller().unwrap().uid, "4f1c");
    ///
    /// service.metadata.name = "db".into();
    /// assert_eq!(
    ///     config.metadata.set_controller(&service).unwrap_err().to_string(),
    ///     r#"the object already has a controller: the "Service" named "web""#,
    /// );
    /// # Ok::<(), kubewire::Error>(())
    /// ```
    ///
    /// A reference to an owner of the same group, kind and name is replaced, whatever its uid.
    ///
    /// # Errors
    ///
    /// It is an error, and nothing changes, if the object has another controller, or if the owner
    /// is in a namespace and the object is not in that one. So set the namespace first.
    #[cfg(feature = "core")]
    pub fn set_controller(&mut self, owner: impl Into<ObjectReference>) -> Result<()> {
        let ObjectReference { api_version, kind, namespace, name, uid, .. } = owner.into();
        check_namespaces(&namespace, &self.namespace)?;
        let group = split_api_version(&api_version).map(|(group, _)| group);
        let is_owner = |other: &OwnerReference| {
            (&other.kind, &other.name) == (&kind, &name)
                && split_api_version(&other.api_version).is_some_and(|(its, _)| Some(its) == group)
        };

        let owners = &mut self.owner_references;
        let controller = owners.iter().position(|other| other.controller == Some(true));
        if let Some(other) = controller.map(|index| &owners[index]).filter(|it| !is_owner(it)) {
            return Err(Error::invalid_value(format_args!(
                "the object already has a controller: the {} named {}",
                quote(other.kind.wire_bytes()),
                quote(other.name.wire_bytes()),
            )));
        }
        let reference = match controller.or_else(|| owners.iter().position(is_owner)) {
            Some(index) => &mut owners[index],
            None => owners.push_mut(OwnerReference::default()),
        };
        *reference = OwnerReference {
            api_version,
            kind,
            name,
            uid,
            controller: Some(true),
            block_owner_deletion: Some(true),
            ..std::mem::take(reference)
        };
        Ok(())
    }
}

/// The garbage collector looks for an owner in the object's namespace, and deletes the object if
/// it finds none.
#[cfg(feature = "core")]
#[inline]
fn check_namespaces(of_owner: &Str, of_object: &Str) -> Result<()> {
    if of_owner.is_empty() || of_owner == of_object {
        return Ok(());
    }
    let place = match of_object.wire_bytes() {
        b"" => "has no namespace".to_owned(),
        namespace => format!("is in {}", quote(namespace)),
    };
    Err(Error::invalid_value(format_args!(
        "an owner in the namespace {} cannot own an object that {place}",
        quote(of_owner.wire_bytes()),
    )))
}

/// The reference to an object as it is now, such as an Event needs.
///
/// ```
/// use kubewire::api::core::v1::{ObjectReference, Pod};
///
/// let mut pod = Pod::default();
/// pod.metadata.name = "web".into();
/// let reference = ObjectReference::from(&pod);
/// assert_eq!([reference.api_version, reference.kind, reference.name], ["v1", "Pod", "web"]);
/// ```
#[cfg(feature = "core")]
impl<T: HasMetadata> From<&T> for ObjectReference {
    fn from(object: &T) -> ObjectReference {
        let metadata = object.metadata();
        ObjectReference {
            api_version: T::API_VERSION.into(),
            kind: T::KIND.into(),
            namespace: metadata.namespace.clone(),
            name: metadata.name.clone(),
            uid: metadata.uid.clone(),
            resource_version: metadata.resource_version.clone(),
            ..ObjectReference::default()
        }
    }
}
