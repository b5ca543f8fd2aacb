package main

import (
	_ "embed"
	"fmt"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/yaml"
)

var (
	//go:embed seeds/objects.yaml
	objectSeeds string
	//go:embed seeds/pod-specs.yaml
	podSpecSeeds string
)

// holders are the objects that each pod spec is put in.
var holders = []string{
	`{apiVersion: v1, kind: Pod, metadata: {name: web}, spec: %s}`,
	`{apiVersion: apps/v1, kind: Deployment, metadata: {name: web}, spec: {selector: {matchLabels: {app: web}}, template: {metadata: {labels: {app: web}}, spec: %s}}}`,
	`{apiVersion: apps/v1, kind: StatefulSet, metadata: {name: web}, spec: {selector: {matchLabels: {app: web}}, template: {metadata: {labels: {app: web}}, spec: %s}}}`,
	`{apiVersion: batch/v1, kind: Job, metadata: {name: web}, spec: {template: {spec: %s}}}`,
}

// readSeeds gives the valid objects from which probes and cases start.
func readSeeds() (seeds []runtime.Object, err error) {
	documents := strings.Split(objectSeeds, "\n---\n")
	for text := range strings.SplitSeq(podSpecSeeds, "\n---\n") {
		for _, holder := range holders {
			var spec map[string]any
			if err := yaml.UnmarshalStrict([]byte(text), &spec); err != nil {
				return nil, fmt.Errorf("%w in:\n%s", err, text)
			}
			if strings.Contains(holder, "Job") {
				spec["restartPolicy"] = "Never"
			}
			documents = append(documents, fmt.Sprintf(holder, toJSON(spec)))
		}
	}
	for _, text := range documents {
		var name metav1.TypeMeta
		if err := yaml.Unmarshal([]byte(text), &name); err != nil {
			return nil, fmt.Errorf("%w in:\n%s", err, text)
		}
		seed := newObject(name.GroupVersionKind())
		if err := yaml.UnmarshalStrict([]byte(text), seed); err != nil {
			return nil, fmt.Errorf("%w in:\n%s", err, text)
		}
		seeds = append(seeds, seed)
	}
	return seeds, nil
}
