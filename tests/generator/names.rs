use crate::codegen::names;

#[test]
fn awkward_fields_have_the_names_that_k8s_openapi_gives_them() {
    let pairs = [
        ("$ref", "ref_path"),
        ("$schema", "schema"),
        ("Port", "port"),
        ("continue", "continue_"),
        ("enum", "enum_"),
        ("type", "type_"),
        ("currentCPUUtilizationPercentage", "current_cpu_utilization_percentage"),
        ("downwardAPI", "downward_api"),
        ("fieldsV1", "fields_v1"),
        ("hostIPC", "host_ipc"),
        ("hostIPs", "host_ips"),
        ("insecureSkipTLSVerify", "insecure_skip_tls_verify"),
        ("nonResourceURLs", "non_resource_urls"),
        ("openAPIV3Schema", "open_api_v3_schema"),
        ("serverAddressByClientCIDRs", "server_address_by_client_cidrs"),
        ("setHostnameAsFQDN", "set_hostname_as_fqdn"),
        ("stubPKCS10Request", "stub_pkc_s10_request"),
        ("targetWWNs", "target_wwns"),
        ("x-kubernetes-int-or-string", "x_kubernetes_int_or_string"),
    ];
    for (json_name, rust_name) in pairs {
        assert_eq!(names::field(json_name), rust_name);
    }
}

#[test]
fn a_package_is_a_group_and_a_version() {
    assert_eq!(names::module("k8s.io.api.resource.v1beta2"), ["resource", "v1beta2"]);
    assert_eq!(names::module("k8s.io.apimachinery.pkg.api.resource"), ["quantity"]);
    assert_eq!(names::module("k8s.io.apimachinery.pkg.runtime"), ["runtime"]);
}

/// rustc's errors would call a type by the other name, such as `QuantityValue` for `Quantity`.
#[test]
fn no_type_is_exported_under_another_name() {
    let api = include_str!(concat!(env!("OUT_DIR"), "/api.rs"));
    let mut exports = api.lines().filter(|line| line.starts_with("pub use "));
    assert!(exports.clone().count() > 0);
    assert_eq!(exports.find(|line| line.contains(" as ")), None);
}
