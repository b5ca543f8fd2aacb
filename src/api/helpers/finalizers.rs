//! The finalizers of an object.

use crate::api::meta::v1::ObjectMeta;
use crate::reflect::Described;

impl ObjectMeta {
    /// Returns whether the object has this finalizer.
    pub fn has_finalizer(&self, finalizer: &str) -> bool {
        self.finalizers.iter().any(|name| name == finalizer)
    }

    /// Adds a finalizer, unless the object has it. Returns whether it was added.
    ///
    /// ```
    /// let mut metadata = kubewire::api::meta::v1::ObjectMeta::default();
    /// assert!(metadata.add_finalizer("example.com/clean-up"));
    /// assert!(!metadata.add_finalizer("example.com/clean-up"));
    /// assert!(metadata.has_finalizer("example.com/clean-up"));
    /// assert!(metadata.remove_finalizer("example.com/clean-up"));
    /// ```
    pub fn add_finalizer(&mut self, finalizer: &str) -> bool {
        let is_new = !self.has_finalizer(finalizer);
        if is_new {
            self.finalizers.push(finalizer.into());
        }
        is_new
    }

    /// Removes a finalizer, however often the object has it. Returns whether it had it.
    #[inline]
    pub fn remove_finalizer(&mut self, finalizer: &str) -> bool {
        let had_it = self.finalizers.extract_if(.., |name| name == finalizer).count() > 0;
        if let Some(index) = Self::table().index_of(b"finalizers", 0).filter(|_| had_it) {
            self.unknown_fields.give(1 << index);
        }
        had_it
    }
}
