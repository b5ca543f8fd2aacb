package main

import (
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/kubectl/pkg/polymorphichelpers"

	"kubewire/oracle/protocol"
)

func readRollout(request struct {
	protocol.Request
	Object unstructured.Unstructured
}) (any, error) {
	viewer, err := polymorphichelpers.StatusViewerFor(request.Object.GroupVersionKind().GroupKind())
	if err != nil {
		return nil, err
	}
	_, done, failure := viewer.Status(&request.Object, 0)
	return reply{"done": done, "fails": failure != nil}, nil
}
