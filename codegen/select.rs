//! Which packages the features ask for.

/// Whether the file at `path`, such as `k8s.io/api/batch/v1/generated.proto`, is enabled. The files
/// that it imports come with it whatever the features are.
pub fn is_enabled(path: &str, features: &[&str]) -> bool {
    let mut folders = path.rsplit('/').skip(1);
    let (version, group) = (folders.next().unwrap_or(""), folders.next().unwrap_or(""));
    let has_group = path.starts_with("k8s.io/apimachinery/") || features.contains(&group);
    let has_stage = |stage: &str| !version.contains(stage) || features.contains(&stage);
    has_group && has_stage("alpha") && has_stage("beta")
}
