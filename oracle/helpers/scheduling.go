package main

import (
	corev1 "k8s.io/api/core/v1"
	"k8s.io/component-helpers/resource"
	"k8s.io/klog/v2"

	"kubewire/oracle/protocol"
)

func sumResources(request struct {
	protocol.Request
	Spec corev1.PodSpec
}) (any, error) {
	pod := &corev1.Pod{Spec: request.Spec}
	return reply{
		"requests": resource.PodRequests(pod.DeepCopy(), resource.PodResourcesOptions{}),
		"limits":   resource.PodLimits(pod.DeepCopy(), resource.PodResourcesOptions{}),
	}, nil
}

func tolerates(request struct {
	protocol.Request
	Toleration corev1.Toleration
	Taint      corev1.Taint
}) (any, error) {
	const withLtAndGt = true
	var silent klog.Logger
	return reply{"tolerates": request.Toleration.ToleratesTaint(silent, &request.Taint, withLtAndGt)}, nil
}
