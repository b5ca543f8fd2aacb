//! What a server would fill in, and what it would refuse. Feature: `rules`.
//!
//! ```
//! # #[cfg(feature = "batch")] {
//! use kubewire::{api::batch::v1::Job, rules::ProblemKind};
//!
//! let mut job: Job = kubewire::json::from_slice(br#"{
//!     "metadata": {"name": "once"},
//!     "spec": {"template": {"spec": {
//!         "restartPolicy": "never", "containers": [{"name": "main", "image": "busybox"}]
//!     }}}
//! }"#)?;
//! let problems = job.validate();
//! assert_eq!(problems[0].kind(), ProblemKind::NotAllowed);
//! assert_eq!(
//!     problems[0].to_string(),
//!     r#"spec.template.spec.restartPolicy: "never" is not allowed; did you mean "Never"?"#,
//! );
//!
//! job.set_defaults();
//! assert_eq!(job.spec.backoff_limit, Some(6));
//! # }
//! # Ok::<(), kubewire::Error>(())
//! ```
//!
//! Every kind has these two methods, and so has [`Object`].

mod defaults;
mod problem;
pub(crate) mod validation;

pub use self::problem::{Problem, ProblemKind};
use crate::api::with_every_kind;
use crate::{Kind, Object};

macro_rules! methods {
    ($($type:ty => $table:path,)*) => {$(
        impl $type {
            /// Fills in what a server would. See [`rules`](crate::rules).
            #[inline]
            pub fn set_defaults(&mut self) {
                defaults::fill(self);
            }

            /// Returns each reason for which a server would refuse to create it. See
            /// [`rules`](crate::rules).
            #[inline]
            #[must_use]
            pub fn validate(&self) -> Vec<Problem> {
                validation::problems(self)
            }
        }
    )*};
}
with_every_kind!(methods);

impl Object {
    /// Fills in what a server would, if the kind is known. See [`rules`](crate::rules).
    pub fn set_defaults(&mut self) {
        if let Some(typed) = self.typed_mut() {
            defaults::fill(typed);
        }
    }

    /// Returns each reason for which a server would refuse to create this object, or an item of
    /// this list.
    ///
    /// Of a kind without [rules](Kind::has_rules), and of a custom resource, only the metadata is
    /// checked. The items of a `v1` List are objects of their own, and are not looked into.
    #[must_use]
    pub fn validate(&self) -> Vec<Problem> {
        match self.typed() {
            Some(typed) => validation::problems(typed),
            None => self.metadata().map(validation::problems_of_metadata).unwrap_or_default(),
        }
    }
}

impl Kind {
    /// Whether `validate` checks the whole of such an object, and not only its metadata.
    pub fn has_rules(&self) -> bool {
        validation::covers(self.table)
    }
}

/// Runs the one of these closures whose type `$message` has.
macro_rules! by_type {
    ($message:ident.$cast:ident(): $($type:ty => |$it:pat_param| $body:expr,)*) => {{
        let type_id = (*$message).type_id();
        $(if type_id == ::std::any::TypeId::of::<$type>() && let Some($it) = $message.$cast::<$type>() {
            $body;
        })*
    }};
}
pub(crate) use by_type;
