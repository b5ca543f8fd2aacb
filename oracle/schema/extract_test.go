package schema

import (
	"reflect"
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"kubewire/oracle/schema/upstream"
)

func freshModel(t *testing.T) *model {
	t.Helper()
	schema, err := reflectModel(registry)
	if err != nil {
		t.Fatal(err)
	}
	return schema
}

func TestKnownFacts(t *testing.T) {
	const (
		metaPath    = "k8s.io/apimachinery/pkg/apis/meta/v1/generated.proto"
		metricsPath = "k8s.io/metrics/pkg/apis/metrics/v1beta1/generated.proto"
		reviewsPath = "k8s.io/api/authorization/v1/generated.proto"
		crdPath     = "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1/generated.proto"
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
		{corePath, "Secret", `data = 2 [(omit_empty) = true, (sensitive) = true];`},
		{corePath, "ServiceSpec", `(patch_merge_key) = "port", (list_type) = "map", (list_map_keys) = "port,protocol"];`},
		{corePath, "ServiceSpec", `selector = 2 [(omit_empty) = true, (map_type) = "atomic"];`},
		{corePath, "ServicePort", `(default_json) = "\"TCP\""`},
		{corePath, "PersistentVolumeSpec", `(map_type) = "granular"`},
		{metaPath, "LabelSelector", `option (atomic) = true;`},
		{metaPath, "ObjectMeta", `(omit_zero) = true`},
		{metaPath, "ObjectMeta", `(patch_strategy) = "merge", (list_type) = "set"`},
		{metaPath, "Time", `option (custom_json) = true;`},
		{crdPath, "JSONSchemaProps", `ref = 3 [(json) = "$ref"`},
		{crdPath, "CustomResourceDefinitionStatus", `(list_map_keys) = "type"`},
		{servicePath, "APIServiceStatus", `(list_map_keys) = "type"`},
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
	volume.jsonField("name").jsonName = "hostPath"
	wantError(t, checkJSONKeys(volume, map[string]bool{}), `"hostPath" occurs twice`)
}

func TestWrongWireFactsAreCaught(t *testing.T) {
	for name, spoil := range map[string]func(*message){
		"number":   func(m *message) { m.jsonField("priority").number = 99 },
		"width":    func(m *message) { m.jsonField("priority").scalar = "int64" },
		"omission": func(m *message) { m.fields = m.fields[:3] },
		"swap": func(m *message) {
			a, b := m.jsonField("hostname"), m.jsonField("subdomain")
			a.number, b.number = b.number, a.number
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
	available, err := upstream.Packages()
	if err != nil {
		t.Fatal(err)
	}
	stale := slices.Clone(registry[1:])
	dropped := goName(reflect.TypeOf(stale[0].messages[0]).Elem())
	stale[0].messages = stale[0].messages[1:]
	wantError(t, checkCoverage(stale, available), "go generate", "package "+registry[0].importPath, "message "+dropped)
}

func TestUnmatchedCredentialIsRefused(t *testing.T) {
	stale := []credential{{"k8s.io/api/core", "Secret", "renamed"}, {"k8s.io/api/core", "Gone", "data"}}
	wantError(t, markSensitive(freshModel(t), stale), `"renamed"`, "Gone")
}
