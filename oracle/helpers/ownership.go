package main

import (
	"slices"
	"strconv"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/managedfields"
	"k8s.io/client-go/applyconfigurations"
	"k8s.io/client-go/kubernetes/scheme"
	"sigs.k8s.io/structured-merge-diff/v7/fieldpath"
	"sigs.k8s.io/structured-merge-diff/v7/typed"

	"kubewire/oracle/protocol"
)

var types = applyconfigurations.NewTypeConverter(scheme.Scheme)

// applyInTurn forces each apply under the name of its index, and gives the object
// with the paths and the extract of the first.
func applyInTurn(request struct {
	protocol.Request
	Applies []unstructured.Unstructured
}) (any, error) {
	known, kind := scheme.Scheme, request.Applies[0].GroupVersionKind()
	manager, err := managedfields.NewDefaultFieldManager(types, known, known, known, kind, kind.GroupVersion(), "", nil)
	if err != nil {
		return nil, err
	}
	object, err := known.New(kind)
	if err != nil {
		return nil, err
	}
	for i := range request.Applies {
		object.GetObjectKind().SetGroupVersionKind(kind)
		if object, err = manager.Apply(object, &request.Applies[i], strconv.Itoa(i), true); err != nil {
			return nil, protocol.Refuse(err)
		}
	}
	object.GetObjectKind().SetGroupVersionKind(kind)
	paths, err := pathsOf(object.(metav1.Object), "0")
	if err != nil {
		return nil, err
	}
	extracted, err := extract(object, "0")
	return reply{"object": object, "paths": paths, "extracted": extracted}, err
}

func pathsOf(object metav1.Object, manager string) ([]string, error) {
	paths := []string{}
	for _, entry := range object.GetManagedFields() {
		var set fieldpath.Set
		if err := set.FromJSON(entry.FieldsV1.GetRawReader()); err != nil {
			return nil, err
		}
		if entry.Manager == manager {
			set.Iterate(func(path fieldpath.Path) { paths = append(paths, path.String()) })
		}
	}
	slices.Sort(paths)
	return paths, nil
}

// extract calls what client-go's Extract functions call, and names the result as they do.
func extract(object runtime.Object, manager string) (any, error) {
	value, err := types.ObjectToTyped(object)
	if err != nil {
		return nil, err
	}
	kind := object.GetObjectKind().GroupVersionKind()
	configuration, objectType := applyconfigurations.ForKind(kind), typed.ParseableType{Schema: value.Schema(), TypeRef: value.TypeRef()}
	if err := managedfields.ExtractInto(object, objectType, manager, configuration, ""); err != nil {
		return nil, err
	}
	content, err := runtime.DefaultUnstructuredConverter.ToUnstructured(configuration)
	part := unstructured.Unstructured{Object: content}
	part.SetGroupVersionKind(kind)
	part.SetName(object.(metav1.Object).GetName())
	return part.Object, err
}
