package codec

import (
	"fmt"
	"reflect"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	metav1beta1 "k8s.io/apimachinery/pkg/apis/meta/v1beta1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// HasProtobuf reports whether the object's type can be written as protobuf.
func HasProtobuf(object runtime.Object) bool {
	_, has := object.(runtime.ProtobufMarshaller)
	return has
}

// AsServed returns the object as an apiserver holds it when it writes a reply:
// read back from protobuf storage, and with a list's items filled in.
func AsServed(object runtime.Object, kind schema.GroupVersionKind) (runtime.Object, error) {
	if !HasProtobuf(object) {
		return object, nil
	}
	stored, err := Protobuf.Encode(object)
	if err != nil {
		return nil, err
	}
	served, _, err := lenientSerializers[Protobuf].Decode(stored, &kind, nil)
	if err != nil {
		return nil, fmt.Errorf("reading back from protobuf: %w", err)
	}
	switch list := served.(type) {
	case *metav1.PartialObjectMetadataList:
		nameMetadataItems(list.Items, kind.GroupVersion())
	case *metav1beta1.PartialObjectMetadataList:
		nameMetadataItems(list.Items, kind.GroupVersion())
	default:
		replaceNilItems(served)
	}
	return served, nil
}

// An apiserver builds metadata lists apart from all others: their items carry
// apiVersion and kind, and are null when there are none.
func nameMetadataItems(items []metav1.PartialObjectMetadata, version schema.GroupVersion) {
	for i := range items {
		items[i].SetGroupVersionKind(version.WithKind("PartialObjectMetadata"))
	}
}

func replaceNilItems(object runtime.Object) {
	items := reflect.ValueOf(object).Elem().FieldByName("Items")
	if items.Kind() == reflect.Slice && items.IsNil() {
		items.Set(reflect.MakeSlice(items.Type(), 0, 0))
	}
}
