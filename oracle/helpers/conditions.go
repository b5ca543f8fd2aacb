package main

import (
	"slices"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/kubectl/pkg/util/podutils"

	"kubewire/oracle/protocol"
)

func editConditions(request struct {
	protocol.Request
	Conditions []metav1.Condition
	Condition  metav1.Condition
}) (any, error) {
	conditionType := request.Condition.Type
	afterSet, afterUnset := slices.Clone(request.Conditions), slices.Clone(request.Conditions)
	changed := meta.SetStatusCondition(&afterSet, request.Condition)
	removed := meta.RemoveStatusCondition(&afterUnset, conditionType)
	return reply{
		"found":      meta.FindStatusCondition(request.Conditions, conditionType),
		"isTrue":     meta.IsStatusConditionTrue(request.Conditions, conditionType),
		"changed":    changed,
		"afterSet":   afterSet,
		"removed":    removed,
		"afterUnset": afterUnset,
	}, nil
}

// No library of Kubernetes says whether a Job has ended, so that answer is made
// of the API's constants and the helper for conditions in general.
func readReadiness(request struct {
	protocol.Request
	Pod           corev1.Pod
	JobConditions []metav1.Condition
}) (any, error) {
	return reply{
		"ready":    podutils.IsPodReady(&request.Pod),
		"complete": meta.IsStatusConditionTrue(request.JobConditions, string(batchv1.JobComplete)),
		"failed":   meta.IsStatusConditionTrue(request.JobConditions, string(batchv1.JobFailed)),
	}, nil
}
