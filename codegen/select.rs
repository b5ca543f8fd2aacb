//! Which packages and messages the features ask for.

use super::model::Package;

/// The feature for the kinds that Kubernetes removed before this crate had them.
pub const REMOVED: &str = "removed";

/// Whether the file at `path`, such as `k8s.io/api/batch/v1/generated.proto`, is enabled. The files
/// that it [needs] come with it whatever the features are.
pub fn is_enabled(path: &str, features: &[&str]) -> bool {
    let mut folders = path.rsplit('/').skip(1);
    let (version, group) = (folders.next().unwrap_or(""), folders.next().unwrap_or(""));
    let has_group = path.starts_with("k8s.io/apimachinery/") || features.contains(&group);
    let has_stage = |stage: &str| !version.contains(stage) || features.contains(&stage);
    has_group && has_stage("alpha") && has_stage("beta")
}

/// Takes out what only the feature [`REMOVED`] has.
pub fn drop_opt_in(package: &mut Package) {
    let Package { options, imports, messages, constants, .. } = package;
    constants.retain(|constant| !constant.is_opt_in);
    messages.retain(|message| !message.options.is("opt_in"));
    imports.retain(|path| !options.list("opt_in_imports").any(|opt_in| opt_in == path));
}

/// The files that must be generated with this one.
pub fn needs(package: &Package) -> impl Iterator<Item = &str> {
    let imports = package.imports.iter().map(String::as_str);
    imports.filter(|path| path.starts_with("k8s.io/") && !package.messages.is_empty())
}
