package main

import (
	"encoding/json"
	"fmt"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	utiljson "k8s.io/apimachinery/pkg/util/json"
	"k8s.io/apimachinery/pkg/util/strategicpatch"
	"k8s.io/client-go/kubernetes/scheme"

	"kubewire/oracle/protocol"
)

func makePatch(request struct {
	protocol.Request
	metav1.TypeMeta
	Before, After json.RawMessage
}) (any, error) {
	object, err := scheme.Scheme.New(request.GroupVersionKind())
	if err != nil {
		return nil, err
	}
	patch, err := strategicpatch.CreateTwoWayMergePatch(request.Before, request.After, object)
	if err != nil {
		return nil, protocol.Refuse(err)
	}
	return reply{"patch": json.RawMessage(patch)}, nil
}

// applyPatch reads the result into its type, as a server does.
func applyPatch(request struct {
	protocol.Request
	metav1.TypeMeta
	Object, Patch json.RawMessage
}) (answer any, err error) {
	object, err := scheme.Scheme.New(request.GroupVersionKind())
	if err != nil {
		return nil, err
	}
	// Go panics on some malformed patches, and a server then fails the request.
	defer func() {
		if cause := recover(); cause != nil {
			answer, err = nil, protocol.Refuse(fmt.Errorf("panic: %v", cause))
		}
	}()
	patched, err := strategicpatch.StrategicMergePatch(request.Object, request.Patch, object)
	if err == nil {
		err = utiljson.Unmarshal(patched, object)
	}
	if err != nil {
		return nil, protocol.Refuse(err)
	}
	return reply{"object": object}, nil
}
