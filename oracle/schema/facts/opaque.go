package facts

const metaPath = "k8s.io/apimachinery/pkg/apis/meta/v1"

var (
	timestampFields = []Field{
		{Name: "seconds", Number: 1, Label: Optional, Scalar: "int64"},
		{Name: "nanos", Number: 2, Label: Optional, Scalar: "int32"},
	}
	quantityFields = []Field{{Name: "string", Number: 1, Label: Optional, Scalar: "string"}}
)

// OpaqueFields holds the protobuf fields of the types whose marshaller is written
// by hand over private state, so that their Go declarations do not show them.
var OpaqueFields = map[Name][]Field{
	{metaPath, "FieldsV1"}:  {{Name: "Raw", Number: 1, Label: Optional, Scalar: "bytes"}},
	{metaPath, "MicroTime"}: timestampFields,
	{metaPath, "Time"}:      timestampFields,

	{"k8s.io/apimachinery/pkg/api/resource", "Quantity"}:      quantityFields,
	{"k8s.io/apimachinery/pkg/api/resource", "QuantityValue"}: quantityFields,
}

// TypeMeta is the type that every kind embeds.
var TypeMeta = Name{metaPath, "TypeMeta"}

// Binding is the one resource that has no client of its own. A live test holds
// its plural and scope to discovery.
var Binding = Name{"k8s.io/api/core/v1", "Binding"}
