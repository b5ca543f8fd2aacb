package main

import (
	"encoding/json"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes/scheme"
	"k8s.io/client-go/tools/reference"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	"kubewire/oracle/protocol"
)

func editFinalizers(request struct {
	protocol.Request
	Metadata  metav1.ObjectMeta
	Finalizer string
}) (any, error) {
	object := &metav1.PartialObjectMetadata{ObjectMeta: request.Metadata}
	afterAdd, afterRemove := object.DeepCopy(), object.DeepCopy()
	added := controllerutil.AddFinalizer(afterAdd, request.Finalizer)
	removed := controllerutil.RemoveFinalizer(afterRemove, request.Finalizer)
	return reply{
		"has":         controllerutil.ContainsFinalizer(object, request.Finalizer),
		"added":       added,
		"afterAdd":    afterAdd.ObjectMeta,
		"removed":     removed,
		"afterRemove": afterRemove.ObjectMeta,
	}, nil
}

func setController(request struct {
	protocol.Request
	Metadata metav1.ObjectMeta
	Owner    metav1.PartialObjectMetadata
}) (any, error) {
	controller := metav1.GetControllerOf(&request.Metadata)
	err := controllerutil.SetControllerReference(&request.Owner, &request.Metadata, scheme.Scheme)
	return reply{"controller": controller, "accepted": err == nil, "after": request.Metadata}, nil
}

func makeReference(request struct {
	protocol.Request
	Object json.RawMessage
}) (any, error) {
	object, _, err := scheme.Codecs.UniversalDeserializer().Decode(request.Object, nil, nil)
	if err != nil {
		return nil, err
	}
	return reference.GetReference(scheme.Scheme, object)
}
