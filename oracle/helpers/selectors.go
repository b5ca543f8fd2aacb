package main

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"kubewire/oracle/protocol"
)

func parseSelector(request struct {
	protocol.Request
	Text   string
	Labels labels.Set
}) (any, error) {
	selector, err := labels.Parse(request.Text)
	if err != nil {
		return nil, protocol.Refuse(err)
	}
	// It is null for the operators that a LabelSelector lacks.
	structured, _ := metav1.ParseToLabelSelector(request.Text)
	return reply{
		"text":          selector.String(),
		"matches":       selector.Matches(request.Labels),
		"labelSelector": structured,
	}, nil
}

func convertSelector(request struct {
	protocol.Request
	Selector metav1.LabelSelector
	Labels   labels.Set
}) (any, error) {
	selector, err := metav1.LabelSelectorAsSelector(&request.Selector)
	if err != nil {
		return nil, protocol.Refuse(err)
	}
	return reply{"text": selector.String(), "matches": selector.Matches(request.Labels)}, nil
}
