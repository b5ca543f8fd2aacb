package schema

import (
	"reflect"
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"kubewire/oracle/schema/facts"
)

func freshModel(t *testing.T) *model {
	t.Helper()
	schema, err := reflectModel(registry)
	if err != nil {
		t.Fatal(err)
	}
	return schema
}

func (m *message) jsonField(key string) *field {
	return m.fields[slices.IndexFunc(m.fields, func(f *field) bool { return f.JSONName == key })]
}

// No fact here is of the newest release alone, so an upgrade changes none.
func TestKnownFacts(t *testing.T) {
	const (
		metaPath    = "k8s.io/apimachinery/pkg/apis/meta/v1/generated.proto"
		metricsPath = "k8s.io/metrics/pkg/apis/metrics/v1beta1/generated.proto"
		reviewsPath = "k8s.io/api/authorization/v1/generated.proto"
		crdPath     = "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1/generated.proto"
		batchPath   = "k8s.io/api/batch/v1beta1/generated.proto"
		policyPath  = "k8s.io/api/policy/v1beta1/generated.proto"
		devicesPath = "k8s.io/api/resource/v1/generated.proto"
		auditPath   = "k8s.io/apiserver/pkg/apis/audit/v1/generated.proto"
		servicePath = "k8s.io/kube-aggregator/pkg/apis/apiregistration/v1/generated.proto"
	)
	files := extractedTree(t)
	for _, fact := range []struct{ path, message, text string }{
		{corePath, "Endpoints", `option (plural) = "endpoints"; option (scope) = NAMESPACED;`},
		{corePath, "Namespace", `option (plural) = "namespaces"; option (scope) = CLUSTER;`},
		{metricsPath, "NodeMetrics", `option (plural) = "nodes"; option (scope) = CLUSTER;`},
		{reviewsPath, "LocalSubjectAccessReview", `option (scope) = NAMESPACED;`},
		{reviewsPath, "ExtraValue", `option (slice) = true; repeated string items = 1;`},
		{corePath, "PodSpec", `int32 priority = 25 [(pointer) = true, (omit_empty) = true];`},
		{corePath, "Probe", `handler = 1 [(inline) = true];`},
		{corePath, "Secret", `data = 2 [(omit_empty) = true, (keys) = ".k8s.io.api.core.v1.SecretKey", (sensitive) = true, (key_format) = "config_key"];`},
		{corePath, "PodStatus", `phase = 1 [(omit_empty) = true, (values) = ".k8s.io.api.core.v1.PodPhase"];`},
		{corePath, "AzureDiskVolumeSource", `(server_default) = "\"ReadWrite\""`},
		{corePath, "ServiceSpec", `(patch_merge_key) = "port", (list_type) = "map", (list_map_keys) = "port,protocol", (checked) = true, (unique) = "name"];`},
		{corePath, "ServiceSpec", `selector = 2 [(omit_empty) = true, (map_type) = "atomic", (format) = "label_value", (key_format) = "label_key"];`},
		{corePath, "ServicePort", `(default_json) = "\"TCP\""`},
		{corePath, "PersistentVolumeSpec", `(map_type) = "granular"`},
		{metaPath, "LabelSelector", `option (atomic) = true;`},
		{metaPath, "ObjectMeta", `(omit_zero) = true`},
		{metaPath, "ObjectMeta", `(patch_strategy) = "merge", (list_type) = "set"`},
		{metaPath, "Time", `option (custom_json) = true;`},
		{crdPath, "JSONSchemaProps", `ref = 3 [(json) = "$ref"`},
		{crdPath, "CustomResourceDefinitionStatus", `(list_map_keys) = "type"`},
		{servicePath, "APIServiceStatus", `(list_map_keys) = "type"`},
		{metaPath, "ObjectMeta", `clusterName = 15 [(omit_empty) = true, (releases) = "1.24", (removed) = true, (hidden) = true];`},
		{corePath, "VolumeResourceRequirements", `limits = 1 [(omit_empty) = true, (keys) = ".k8s.io.api.core.v1.ResourceName", (in_thousandths) = true];`},
		{corePath, "VolumeResourceRequirements", `(releases) = "1.26-1.28", (removed) = true, (hidden) = true];`},
		{corePath, "ClaimSource", `option (hidden_message) = true;`},
		{batchPath, "CronJob", `option (unserved_from) = "1.25"; option (replacement) = "batch/v1 CronJob";`},
		{policyPath, "PodSecurityPolicy", `option (plural) = "podsecuritypolicies"; option (scope) = CLUSTER;`},
		{policyPath, "PodSecurityPolicy", `option (message_releases) = "1.24-1.28"; option (unserved_from) = "1.25"; option (removed_message) = true; option (opt_in) = true;`},
		{auditPath, "Event", `option (kind) = true;`},
		{corePath, "PodStatus", `(releases) = "1.37", (removed) = true];`},
		{devicesPath, "CounterRequirement", `value = 1 [(pointer) = true, (omit_empty) = true];`},
		{crdPath, "JSONSchemaPropsOrBool", `option (json_form) = "schema_or_bool";`},
		{metaPath, "PartialObjectMetadataList", `(typed_items) = "v1"`},
	} {
		_, body, _ := strings.Cut(files[fact.path], "\nmessage "+fact.message+" {")
		body, _, _ = strings.Cut(body, "\n}")
		body = strings.NewReplacer("kubewire.", "", "\n  ", " ").Replace(body)
		if !strings.Contains(body, fact.text) {
			t.Errorf("%s lacks %s:\n%s", fact.message, fact.text, body)
		}
	}
}

func TestInexpressibleShapesAreRefused(t *testing.T) {
	const plain = `json:"f" protobuf:"bytes,1,opt,name=f"`
	schema := freshModel(t)
	for name, test := range map[string]struct {
		value     any
		tag, want string
	}{
		"pointer to slice":  {new([]string), plain, "unsupported Go type"},
		"pointer to bytes":  {new([]byte), plain, "unsupported Go type"},
		"pointer to map":    {new(map[string]string), plain, "unsupported Go type"},
		"slice of pointers": {[]*corev1.Pod{}, plain, "unsupported Go type"},
		"slice of slices":   {[][]string{}, plain, "unsupported Go type"},
		"map of pointers":   {map[string]*string{}, plain, "unsupported Go type"},
		"integer map key":   {map[int32]string{}, plain, "unsupported map key"},
		"unsigned":          {uint32(0), plain, "unsupported Go type"},
		"unknown struct":    {metav1.Table{}, plain, "unsupported Go type"},
		"quoted number":     {int32(0), `json:"f,string" protobuf:"varint,1,opt,name=f"`, `JSON option "string"`},
		"JSON only":         {"", `json:"f"`, "in JSON only"},
		"protobuf only":     {"", `json:"-" protobuf:"bytes,1,opt,name=f"`, "in protobuf only"},
		"named TypeMeta":    {metav1.TypeMeta{}, plain, "first and inline"},
	} {
		t.Run(name, func(t *testing.T) {
			goField := reflect.StructField{Name: "F", Type: reflect.TypeOf(test.value), Tag: reflect.StructTag(test.tag)}
			wantError(t, schema.reflectMessage(&message{goType: reflect.StructOf([]reflect.StructField{goField})}), test.want)
		})
	}
}

func TestInexpressibleEmbeddingIsRefused(t *testing.T) {
	type embeddings struct {
		*corev1.LocalObjectReference `json:"" protobuf:"bytes,1,opt,name=reference"`
		metav1.TypeMeta              `json:""`
	}
	schema := freshModel(t)
	wantError(t, schema.reflectMessage(&message{goType: reflect.TypeFor[embeddings]()}), "not a pointer", "first and inline")

	volume := schema.byGoType[reflect.TypeFor[corev1.Volume]()]
	volume.jsonField("name").JSONName = "hostPath"
	wantError(t, checkJSONKeys(volume, map[string]bool{}), `"hostPath" occurs twice`)
}

func TestWrongWireFactsAreCaught(t *testing.T) {
	for name, spoil := range map[string]func(*message){
		"number":   func(m *message) { m.jsonField("priority").Number = 99 },
		"width":    func(m *message) { m.jsonField("priority").Scalar = "int64" },
		"omission": func(m *message) { m.fields = m.fields[:3] },
		"swap": func(m *message) {
			a, b := m.jsonField("hostname"), m.jsonField("subdomain")
			a.Number, b.Number = b.Number, a.Number
		},
	} {
		t.Run(name, func(t *testing.T) {
			podSpec := freshModel(t).byGoType[reflect.TypeFor[corev1.PodSpec]()]
			spoil(podSpec)
			wantError(t, confirmMessage(podSpec), "the schema predicts")
		})
	}
}

func TestStaleRegistryIsRefused(t *testing.T) {
	available := pinnedFiles(t).Packages
	stale := slices.Clone(registry[1:])
	dropped := nameOf(reflect.TypeOf(stale[0].messages[0]).Elem()).String()
	stale[0].messages = stale[0].messages[1:]
	wantError(t, checkCoverage(stale, available), "go generate", "package "+registry[0].importPath, "message "+dropped)
}

func TestUnmatchedMemberIsRefused(t *testing.T) {
	stale := []member{{"k8s.io/api/core", "Secret", "renamed"}, {"k8s.io/api/core", "Gone", "data"}}
	wantError(t, mark([]*facts.Release{pinnedRelease(t)}, stale, func(*facts.Field) {}), "Secret.renamed", "Gone.data")
}
