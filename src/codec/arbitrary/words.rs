//! Texts such as real objects have. The first of each list is the plainest, and corners come last.

use crate::schema::rules::TextFormat::{self, *};

pub type Words = &'static [&'static str];

const LONGEST_LABEL: &str = "a12345678901234567890123456789012345678901234567890123456789012";

#[rustfmt::skip]
pub const NAMES: Words = &[
    "app", "web", "api", "db", "cache", "proxy", "worker", "config", "data", "logs", "init", "agent",
    "tmp", "main", "sidecar", "envoy", "certs", "secrets", "metrics", "nginx", "istio-proxy", "a", "0a", LONGEST_LABEL,
];
pub const DOMAINS: Words =
    &["example.com", "web.example.com", "cluster.local", "a.b.c.example.org"];
#[rustfmt::skip]
pub const IMAGES: Words = &[
    "nginx", "nginx:1.27", "nginx:latest", "busybox:1.36", "registry.k8s.io/pause:3.10",
    "ghcr.io/example/app:v2.1.0", "example.com/team/app:latest", "localhost:5000/app",
    "registry.example.com:5000/team/app:1.0-rc.1",
    "app@sha256:0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef",
    "app:1@sha256:0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef",
];
pub const COMMANDS: Words =
    &["sh", "-c", "sleep 3600", "--port=8080", "$(HOME)/run", "$$(HOME)", ""];
pub const PROSE: Words = &["on", "1", "true", "info", "http://web:80/", "a b\n", "größe", "{}", ""];
pub const FILES: Words = &["config.yaml", "token", "tls.crt", "conf.d/app", "a", ".hidden", "a..b"];
pub const FOLDERS: Words =
    &["/data", "/etc/app", "/tmp", "/var/log", "/var/run/app/", "/data/a", "/"];
pub const URL_PATHS: Words = &["/", "/healthz", "/api/v1", "/metrics", "/static/"];
pub const TOPOLOGIES: Words = &["kubernetes.io/hostname", "topology.kubernetes.io/zone", "rack"];
pub const TAINTS: Words = &[
    "dedicated",
    "node.kubernetes.io/not-ready",
    "node-role.kubernetes.io/control-plane",
    "example.com/gpu",
];
pub const PORT_NAMES: Words = &["http", "https", "grpc", "metrics", "dns", "p", "fifteen-letters"];
pub const VERBS: Words = &["get", "list", "watch", "create", "update", "patch", "delete", "*"];
pub const API_GROUPS: Words = &["", "apps", "batch", "example.com", "*"];
pub const RESOURCES: Words = &["pods", "secrets", "deployments", "jobs", "nodes", "*"];
pub const USERS: Words =
    &["jane@example.com", "system:serviceaccount:default:web", "system:anonymous"];
pub const GROUPS: Words = &["developers", "system:authenticated", "system:serviceaccounts"];
pub const SIZES: Words =
    &["1Gi", "128Mi", "64Mi", "500M", "1.5Gi", "4Gi", "1", "1e9", "5Ei", MOST_UNITS];
pub const CORES: Words = &["1", "100m", "250m", "500m", "2", "1.5", "0", "1m", "1000000"];
pub const COUNTS: Words = &["1", "2", "8"];
const MOST_UNITS: &str = "9223372036854775807";

#[rustfmt::skip]
pub fn of_format(format: TextFormat) -> Words {
    match format {
        DnsLabel => NAMES,
        DnsSubdomain => &["app", "web", "db", "config", "tls", "web.example.com", "a", "0", LONGEST_LABEL],
        LabelKey => &[
            "app", "tier", "env", "app.kubernetes.io/name", "app.kubernetes.io/instance",
            "example.com/team", "A_b.c", LONGEST_LABEL,
        ],
        LabelValue => &["web", "db", "prod", "v1.2.3", "true", "1", "A_b", "", LONGEST_LABEL],
        PortName | Port => PORT_NAMES,
        ConfigKey => &["key", "config.yaml", "LOG_LEVEL", "password", "ca.crt", ".env", "-"],
        EnvName => &["PORT", "LOG_LEVEL", "HOME", "HTTP_PROXY", "DB_PASSWORD", "my.env-name", "_"],
        HeaderName => &["Accept", "Host", "X-Probe"],
        PathSegment => &["web", "view", "system:controller:web", "A b"],
        InnerPath => FOLDERS,
        RelativePath | FilePath => FILES,
        Ip => &["192.0.2.1", "198.51.100.7", "203.0.113.254", "2001:db8::1"],
        Cidr => &["10.0.0.0/8", "192.0.2.0/24", "0.0.0.0/0", "2001:db8::/32", "192.0.2.1/32"],
        CountOrPercent => &["25%", "50%", "0%", "100%", "200%"],
        CountOrShare => &["25%", "50%", "1%", "0%", "100%"],
    }
}
