//! One schema for many releases of Kubernetes.

mod missing;
mod moved_and_split;
mod removed_fields;
