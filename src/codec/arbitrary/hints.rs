//! What real objects have in a field, where its rules allow more than that or are not known.
//!
//! A field without a hint is generated from its rules and constants alone.

use super::words::{self, *};
use crate::schema::FieldInfo;
use crate::schema::rules::FieldRules;
use crate::schema::rules::TextFormat::{self, *};

#[derive(Clone, Copy)]
pub struct Hint {
    /// How many of a hundred valid messages set it. `None` leaves that to the rules.
    pub percent: Option<u8>,
    /// The values, of text or of quantities.
    texts: Words,
    format: Option<TextFormat>,
    keys: Words,
    pub range: Option<(i64, i64)>,
    pub most_items: Option<usize>,
}

const PLAIN: Hint =
    Hint { percent: None, texts: &[], format: None, keys: &[], range: None, most_items: None };
/// Only a server sets it, admission looks it up, or a server refuses it without a feature gate.
const NEVER: Hint = PLAIN.percent(0);
const RARE: Hint = PLAIN.percent(4);
/// A server may drop it without a feature gate.
const GATED: Hint = PLAIN.percent(1);
const OFTEN: Hint = PLAIN.percent(50);
const ALWAYS: Hint = PLAIN.percent(100);

const fn texts(texts: Words) -> Hint {
    Hint { texts, ..PLAIN }
}

const fn format(format: TextFormat) -> Hint {
    Hint { format: Some(format), ..PLAIN }
}

const fn keys(keys: Words, texts: Words) -> Hint {
    Hint { keys, texts, ..PLAIN }
}

const fn range(least: i64, most: i64) -> Hint {
    Hint { range: Some((least, most)), ..PLAIN }
}

impl Hint {
    const fn percent(self, percent: u8) -> Hint {
        Hint { percent: Some(percent), ..self }
    }

    const fn most(self, items: usize) -> Hint {
        Hint { most_items: Some(items), ..self }
    }

    pub fn texts_or(&self, rules: &FieldRules) -> Words {
        match self.format.or(rules.format) {
            Some(format) if self.texts.is_empty() => words::of_format(format),
            _ => self.texts,
        }
    }

    pub fn keys_or(&self, rules: &FieldRules) -> Words {
        match rules.key_format {
            Some(format) if self.keys.is_empty() => words::of_format(format),
            _ => self.keys,
        }
    }
}

/// Those of one message, by JSON name. `*` stands for every other field.
#[derive(Clone, Copy)]
pub struct Hints(&'static [(&'static str, Hint)]);

impl Hints {
    pub fn find(self, field: &FieldInfo) -> &'static Hint {
        let found = self.0.iter().find(|(name, _)| *name == field.json_name || *name == "*");
        found.map_or(&PLAIN, |(_, hint)| hint)
    }
}

/// Whether at most one of its fields is set, although validation knows that of only some.
pub fn is_union(message: &str) -> bool {
    matches!(message, "VolumeSource" | "VolumeProjection" | "EnvVarSource")
}

const LABELS: Words =
    &["app", "tier", "env", "app.kubernetes.io/name", "example.com/team", "A_b.c"];
const AMOUNTS: Hint = keys(
    &[
        "cpu",
        "memory",
        "cpu",
        "memory",
        "memory",
        "ephemeral-storage",
        "example.com/gpu",
        "hugepages-2Mi",
    ],
    &[],
);
const SELECTOR_OPERATORS: Hint = texts(&["In", "NotIn", "Exists", "DoesNotExist"]);
const OWNER: Hint = range(0, i32::MAX as i64).percent(4);
const FS_TYPE: Hint = texts(&["ext4", "xfs"]);

macro_rules! hints {
    ($($($message:literal)|+ { $($field:literal: $hint:expr),* $(,)? })*) => {
        pub fn of(message: &str) -> Hints {
            Hints(match message {
                $($($message)|+ => const { &[$(($field, $hint)),*] },)*
                _ => &[],
            })
        }
    };
}

hints! {
    "ObjectMeta" {
        "labels": Hint { keys: LABELS, ..format(LabelValue).percent(60) },
        "annotations": keys(&["example.com/note", "prometheus.io/scrape", "sidecar.istio.io/inject", "a"], PROSE),
        "name": texts(NAMES).percent(0),
        "namespace": texts(&["default", "kube-system"]).percent(0),
        "*": NEVER,
    }
    "LabelSelector" { "matchLabels": OFTEN }
    "LabelSelectorRequirement" | "FieldSelectorRequirement" { "operator": SELECTOR_OPERATORS, "values": OFTEN }

    "PodSpec" {
        "volumes": OFTEN, "initContainers": PLAIN.percent(35).most(2), "ephemeralContainers": NEVER,
        "serviceAccountName": texts(&["default"]), "serviceAccount": NEVER,
        "priorityClassName": NEVER, "priority": NEVER, "preemptionPolicy": NEVER,
        "runtimeClassName": NEVER, "overhead": NEVER, "schedulingGroup": NEVER,
        "hostNetwork": PLAIN.percent(8), "hostPID": RARE, "hostIPC": RARE, "hostUsers": PLAIN.percent(8),
        "nodeSelector": keys(&["kubernetes.io/os", "kubernetes.io/arch", "disk"], &["linux", "amd64", "ssd", ""]),
        "os": PLAIN.percent(10), "resources": RARE, "hostnameOverride": GATED, "podNetwork": NEVER,
        "evictionResponders": RARE.most(1), "terminationGracePeriodSeconds": range(0, i64::MAX),
    }
    "PodOS" { "name": texts(&["linux", "linux", "windows"]) }
    "EvictionResponder" { "name": texts(&["example.com/drain"]), "priority": range(1000, 100_000).percent(100) }
    "Container" | "EphemeralContainerCommon" {
        "image": texts(IMAGES), "command": texts(COMMANDS), "args": texts(COMMANDS), "workingDir": texts(FOLDERS),
        "ports": OFTEN, "env": PLAIN.percent(35), "volumeMounts": OFTEN, "volumeDevices": PLAIN.percent(10).most(1),
        "restartPolicy": texts(&["Always"]).percent(40), "restartPolicyRules": GATED, "resizePolicy": RARE.most(1),
        "lifecycle": PLAIN.percent(12), "startupProbe": PLAIN.percent(12), "envFrom": PLAIN.percent(12),
        "terminationMessagePath": texts(&["/dev/termination-log", "/tmp/end"]), "hostCgroupNamespace": RARE,
    }
    "ContainerRestartRule" | "ContainerRestartRuleOnExitCodes" { "action": texts(&["Restart"]).percent(100), "*": ALWAYS }
    "ContainerResizePolicy" { "resourceName": texts(&["cpu", "memory"]) }
    "ContainerPort" { "name": OFTEN, "hostPort": PLAIN.percent(10), "hostIP": format(Ip).percent(4) }
    "ResourceRequirements" { "limits": AMOUNTS.percent(50), "requests": AMOUNTS.percent(50), "claims": PLAIN.most(1) }
    "EnvVar" { "value": texts(PROSE).percent(60), "valueFrom": PLAIN.percent(40) }
    "EnvVarSource" { "fileKeyRef": NEVER }
    "ObjectFieldSelector" {
        "apiVersion": texts(&["v1"]),
        "fieldPath": texts(&["metadata.name", "metadata.namespace", "metadata.uid", "metadata.labels['app']", "spec.nodeName", "status.podIP"]),
    }
    "ResourceFieldSelector" {
        "resource": texts(&["limits.cpu", "limits.memory", "requests.cpu", "requests.memory"]),
        "divisor": texts(&["1"]).percent(25),
    }
    "VolumeMount" { "mountPath": texts(FOLDERS), "subPathExpr": texts(&["$(HOME)"]).percent(4), "bindMountOptions": texts(&["noexec"]).percent(4).most(1) }
    "VolumeDevice" { "devicePath": texts(&["/dev/xvda", "/dev/block"]) }
    "ExecAction" { "command": texts(COMMANDS) }
    "HTTPGetAction" { "path": texts(URL_PATHS).percent(75), "host": texts(DOMAINS).percent(4), "protocol": RARE }
    "GRPCAction" { "mode": RARE }
    "SleepAction" { "seconds": range(1, 30) }
    "Lifecycle" { "postStart": OFTEN, "preStop": OFTEN, "stopSignal": texts(&["SIGTERM", "SIGKILL"]).percent(4) }
    "Capabilities" { "*": texts(&["ALL", "NET_ADMIN", "NET_BIND_SERVICE", "SYS_ADMIN", "SYS_TIME"]).percent(50) }
    "SecurityContext" { "privileged": PLAIN.percent(6), "windowsOptions": RARE, "cgroupOptions": RARE }
    "PodSecurityContext" { "windowsOptions": RARE, "seLinuxChangePolicy": texts(&["Recursive"]) }
    "WindowsSecurityContextOptions" { "hostProcess": NEVER }
    "SeccompProfile" { "type": texts(&["RuntimeDefault", "Unconfined", "Localhost"]), "localhostProfile": OFTEN, "*": NEVER }
    "AppArmorProfile" { "localhostProfile": OFTEN }
    "Sysctl" { "name": texts(&["kernel.shm_rmid_forced", "net.ipv4.tcp_syncookies", "net/core/somaxconn"]), "value": texts(COUNTS) }
    "PodDNSConfig" { "searches": texts(DOMAINS), "nameservers": OFTEN }
    "PodDNSConfigOption" { "name": texts(&["ndots", "edns0"]).percent(100), "value": texts(COUNTS) }
    "HostAlias" { "hostnames": ALWAYS }
    "PodSchedulingGate" | "PodReadinessGate" { "*": texts(&["example.com/ready", "quota"]) }
    "Toleration" { "key": texts(TAINTS).percent(80), "value": format(LabelValue), "operator": texts(&["Equal", "Exists"]).percent(60), "effect": OFTEN }
    "Affinity" | "NodeAffinity" | "PodAffinity" | "PodAntiAffinity" { "*": PLAIN.percent(45).most(2) }
    "NodeSelectorTerm" { "matchExpressions": PLAIN.percent(75), "matchFields": PLAIN.percent(15).most(1) }
    "NodeSelectorRequirement" { "values": texts(&["1", "linux", "8"]).percent(75) }
    "PodAffinityTerm" | "TopologySpreadConstraint" {
        "topologyKey": texts(TOPOLOGIES), "labelSelector": PLAIN.percent(75),
        "matchLabelKeys": texts(&["pod-template-hash"]).most(1), "mismatchLabelKeys": texts(&["tenant"]).most(1),
    }

    "VolumeSource" {
        "emptyDir": ALWAYS, "configMap": ALWAYS, "secret": ALWAYS, "persistentVolumeClaim": ALWAYS, "projected": ALWAYS,
        "hostPath": OFTEN, "downwardAPI": OFTEN, "ephemeral": OFTEN, "csi": OFTEN, "nfs": PLAIN.percent(20),
        "image": RARE, "*": RARE,
    }
    "VolumeProjection" { "clusterTrustBundle": RARE, "podCertificate": RARE }
    "ProjectedVolumeSource" { "sources": ALWAYS, "defaultUser": OWNER }
    "ConfigMapVolumeSource" | "SecretVolumeSource" { "defaultUser": OWNER }
    "DownwardAPIVolumeSource" | "DownwardAPIProjection" { "items": PLAIN.percent(90), "defaultUser": OWNER }
    "KeyToPath" | "DownwardAPIVolumeFile" | "ServiceAccountTokenProjection" { "user": OWNER }
    "ClusterTrustBundleProjection" { "name": ALWAYS, "path": texts(&["roots.pem"]), "optional": PLAIN, "*": NEVER }
    "PodCertificateProjection" {
        "signerName": texts(&["example.com/signer"]).percent(100), "keyType": texts(&["ED25519", "RSA4096"]).percent(100),
        "credentialBundlePath": texts(&["bundle.pem"]).percent(100), "maxExpirationSeconds": range(3600, 7_862_400), "*": NEVER,
    }
    "EmptyDirVolumeSource" { "medium": texts(&["Memory"]), "mode": range(0, 0o777).percent(4) }
    "HostPathVolumeSource" { "path": texts(&["/var/log", "/var/run/docker.sock", "/etc", "/proc", "/"]) }
    "ImageVolumeSource" { "reference": texts(IMAGES).percent(100) }
    "CSIVolumeSource" | "FlexVolumeSource" { "driver": texts(&["csi.example.com"]), "fsType": FS_TYPE }
    "NFSVolumeSource" { "server": texts(DOMAINS), "path": texts(FOLDERS) }
    "GCEPersistentDiskVolumeSource" | "AWSElasticBlockStoreVolumeSource" { "partition": range(1, 255), "fsType": FS_TYPE }
    "ISCSIVolumeSource" { "iqn": texts(&["iqn.2001-04.com.example:disk"]), "lun": range(0, 255), "readOnly": PLAIN, "targetPortal": format(Ip), "*": NEVER }
    "FCVolumeSource" { "wwids": ALWAYS, "targetWWNs": NEVER }
    "FlockerVolumeSource" { "datasetName": ALWAYS, "datasetUUID": NEVER }
    "QuobyteVolumeSource" { "registry": texts(&["example.com:7861"]) }
    "AzureDiskVolumeSource" { "diskURI": texts(&["https://example.com/disk.vhd"]), "kind": texts(&["Shared", "Dedicated"]) }
    "ScaleIOVolumeSource" | "StorageOSVolumeSource" { "volumeName": ALWAYS, "secretRef": ALWAYS }
    "PersistentVolumeClaimSpec" { "accessModes": PLAIN.most(2), "dataSource": PLAIN.percent(10), "dataSourceRef": PLAIN.percent(10) }
    "VolumeResourceRequirements" { "requests": keys(&["storage"], SIZES).percent(100), "limits": NEVER }
    "TypedLocalObjectReference" | "TypedObjectReference" {
        "apiGroup": texts(&["snapshot.storage.k8s.io"]).percent(100), "kind": texts(&["VolumeSnapshot"]), "namespace": NEVER,
    }

    "ConfigMap" { "data": texts(PROSE).percent(85) }
    "Secret" { "data": PLAIN.percent(75), "stringData": Hint { keys: &["username", "password"], ..texts(PROSE) }, "type": OFTEN }
    "ServiceSpec" {
        "ports": PLAIN.percent(95), "selector": PLAIN.percent(80), "type": PLAIN.percent(70),
        "clusterIP": texts(&["None"]).percent(15), "clusterIPs": NEVER, "healthCheckNodePort": NEVER, "ipFamilies": NEVER,
        "ipFamilyPolicy": texts(&["SingleStack", "PreferDualStack"]), "externalName": texts(DOMAINS).percent(100),
        "loadBalancerIP": format(Ip), "loadBalancerClass": texts(&["example.com/balancer"]), "trafficDistribution": texts(&["PreferClose"]),
    }
    "ServicePort" { "name": texts(PORT_NAMES).percent(85), "targetPort": OFTEN, "nodePort": range(30_000, 32_767).percent(10) }

    "DeploymentStrategy" | "DaemonSetUpdateStrategy" { "rollingUpdate": OFTEN }
    "RollingUpdateDeployment" | "RollingUpdateDaemonSet" { "*": OFTEN }
    "StatefulSetUpdateStrategy" { "type": texts(&["RollingUpdate", "OnDelete"]), "rollingUpdate": OFTEN }
    "RollingUpdateStatefulSetStrategy" { "maxUnavailable": Hint { texts: &["50%"], ..range(1, 100).percent(2) } }
    "DeploymentSpec" | "ReplicaSetSpec" | "StatefulSetSpec" { "replicas": PLAIN.percent(75), "volumeClaimTemplates": OFTEN.most(2), "scheduling": NEVER }
    "JobSpec" {
        "completions": range(0, 100_000).percent(50), "parallelism": range(0, 10_000), "completionMode": OFTEN,
        "managedBy": texts(&["example.com/queue"]).percent(10), "manualSelector": PLAIN.percent(10), "selector": NEVER, "scheduling": NEVER,
    }
    "PodFailurePolicyRule" { "onExitCodes": OFTEN, "onPodConditions": ALWAYS }
    "PodFailurePolicyOnExitCodesRequirement" { "values": range(1, 255) }
    "PodFailurePolicyOnPodConditionsPattern" { "type": texts(&["DisruptionTarget", "ConfigIssue"]) }
    "SuccessPolicyRule" { "succeededIndexes": texts(&["0", "0-1", "0,2-4"]).percent(50), "succeededCount": range(1, 1).percent(50) }
    "CronJobSpec" {
        "schedule": texts(&["0 * * * *", "*/5 * * * *", "30 2 * * 1-5", "0 0 29 2 *", "0 9 * JAN,JUL SUN", "@daily", "@every 1h30m"]),
        "timeZone": texts(&["Etc/UTC", "Europe/Paris", "Asia/Kolkata"]),
    }
    "CrossVersionObjectReference" { "apiVersion": texts(&["apps/v1"]).percent(100), "kind": texts(&["Deployment", "StatefulSet"]) }
    "HorizontalPodAutoscalerSpec" { "minReplicas": range(1, 100).percent(50), "metrics": PLAIN.percent(80) }
    "MetricSpec" { "type": PLAIN, "*": ALWAYS }
    "MetricTarget" { "type": PLAIN, "averageUtilization": ALWAYS, "*": texts(&["1", "100m", "1k", "1Gi"]).percent(100) }
    "ResourceMetricSource" | "ContainerResourceMetricSource" { "name": texts(&["cpu", "memory"]) }
    "HPAScalingRules" { "tolerance": texts(&["50m", "0"]).percent(1) }
    "PodDisruptionBudgetSpec" { "selector": PLAIN.percent(90) }

    "IngressSpec" { "rules": PLAIN.percent(85), "defaultBackend": ALWAYS }
    "IngressRule" { "host": texts(&["example.com", "web.example.com", "*.example.com"]).percent(75) }
    "IngressRuleValue" { "http": PLAIN.percent(90) }
    "IngressTLS" { "hosts": texts(&["example.com", "*.example.com"]).percent(75), "secretName": OFTEN }
    "HTTPIngressPath" { "path": texts(URL_PATHS).percent(100) }
    "IngressBackend" { "service": ALWAYS, "resource": PLAIN.percent(10) }
    "IngressServiceBackend" { "name": texts(&["web", "api", "a"]) }
    "ServiceBackendPort" { "name": format(PortName).percent(100), "number": range(1, 65_535).percent(50) }
    "NetworkPolicySpec" | "NetworkPolicyIngressRule" | "NetworkPolicyEgressRule" | "NetworkPolicyPeer" { "*": PLAIN.percent(60).most(2) }
    "NetworkPolicyPort" { "port": PLAIN.percent(85) }
    "IPBlock" { "except": texts(&["10.1.0.0/16", "192.0.2.128/25"]).percent(50) }

    "Role" | "ClusterRole" { "rules": PLAIN.percent(90), "aggregationRule": PLAIN.percent(10) }
    "PolicyRule" {
        "verbs": texts(VERBS), "apiGroups": texts(API_GROUPS).percent(100), "resources": texts(RESOURCES).percent(100),
        "nonResourceURLs": texts(&["/healthz", "/metrics", "/api/*", "*"]).percent(15),
    }
    "RoleBinding" | "ClusterRoleBinding" { "subjects": PLAIN.percent(90) }
    "Subject" { "namespace": texts(&["default", "kube-system"]).percent(90) }
    "SubjectAccessReview" | "TokenRequest" { "metadata": NEVER }
    "SubjectAccessReviewSpec" {
        "user": texts(USERS).percent(100), "groups": texts(GROUPS).percent(60), "resourceAttributes": ALWAYS, "authorizationOptions": NEVER,
    }
    "ResourceAttributes" {
        "verb": texts(VERBS).percent(95), "group": texts(API_GROUPS).percent(60), "version": texts(&["v1", "*"]),
        "resource": texts(RESOURCES).percent(95), "subresource": texts(&["status", "exec", "log", "scale"]), "namespace": OFTEN,
    }
    "NonResourceAttributes" { "path": texts(URL_PATHS).percent(95), "verb": texts(&["get", "post"]).percent(95) }
    "FieldSelectorAttributes" | "LabelSelectorAttributes" { "rawSelector": texts(&["app=web"]).percent(50), "requirements": ALWAYS }
    "TokenRequestSpec" {
        "audiences": texts(&["https://kubernetes.default.svc", "vault"]).percent(75), "expirationSeconds": OFTEN,
        "boundObjectRef": NEVER, "attestations": NEVER,
    }

    "DeviceClaim" { "requests": PLAIN.percent(95) }
    "DeviceRequest" { "exactly": PLAIN.percent(75), "firstAvailable": ALWAYS }
    "ExactDeviceRequest" | "DeviceSubRequest" {
        "deviceClassName": texts(&["gpu.example.com", "nic.example.com"]), "capacity": GATED, "adminAccess": NEVER, "derivedAttributes": NEVER,
    }
    "CELDeviceSelector" {
        "expression": texts(&["true", r#"device.driver == "gpu.example.com""#, r#"device.attributes["example.com"].model == "a""#]),
    }
    "CapacityRequirements" { "requests": keys(&["memory", "example.com/bandwidth"], SIZES) }
    "DeviceToleration" { "key": format(LabelKey).percent(100), "value": NEVER, "effect": texts(&["NoSchedule", "NoExecute"]) }
    "DeviceConstraint" { "matchAttribute": texts(&["example.com/numa"]).percent(100), "distinctAttribute": NEVER }
    "OpaqueDeviceConfiguration" { "driver": texts(&["gpu.example.com"]) }
}
