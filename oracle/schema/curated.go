package schema

import (
	"errors"
	"fmt"
	"path"

	"kubewire/oracle/schema/facts"
)

// member names a field of which we know more than upstream's API types say.
type member struct {
	// group is the import path without the version: all versions match.
	group, message, jsonName string
}

const (
	coreGroup = "k8s.io/api/core"
	metaGroup = "k8s.io/apimachinery/pkg/apis/meta"
)

// credentials hold a secret.
var credentials = []member{
	{"k8s.io/api/authentication", "TokenRequestStatus", "token"},
	{"k8s.io/api/authentication", "TokenReviewSpec", "token"},
	{coreGroup, "Secret", "data"},
	{coreGroup, "Secret", "stringData"},
}

// writtenWhenEmpty are required by a CRD that embeds their message, and are
// rightly empty or zero at times. None belongs here whose zero, in a patch,
// would overwrite what its sender did not mention, as a count in a status would.
var writtenWhenEmpty = []member{
	{metaGroup, "Condition", "message"},
	{metaGroup, "GroupKind", "group"},
	{metaGroup, "GroupResource", "group"},
	{metaGroup, "GroupVersionKind", "group"},
	{metaGroup, "GroupVersionResource", "group"},
	{coreGroup, "ContainerStateTerminated", "exitCode"},
	{coreGroup, "ContainerStatus", "imageID"},
	{coreGroup, "ContainerStatus", "ready"},
	{coreGroup, "ContainerStatus", "restartCount"},
	{coreGroup, "HTTPHeader", "value"},
	{coreGroup, "ISCSIVolumeSource", "lun"},
	{coreGroup, "LinuxContainerUser", "gid"},
	{coreGroup, "LinuxContainerUser", "uid"},
	{coreGroup, "PreferredSchedulingTerm", "preference"},
	{coreGroup, "SleepAction", "seconds"},
	{coreGroup, "Sysctl", "value"},
	{"k8s.io/api/rbac", "RoleRef", "apiGroup"},
	// A refusal is an answer.
	{"k8s.io/api/admission", "AdmissionResponse", "allowed"},
	{"k8s.io/api/authorization", "SubjectAccessReviewStatus", "allowed"},
	// A Scale says nothing but its replicas, so none is a request like any other.
	{"k8s.io/api/apps", "Scale", "spec"},
	{"k8s.io/api/apps", "ScaleSpec", "replicas"},
	{"k8s.io/api/autoscaling", "Scale", "spec"},
	{"k8s.io/api/autoscaling", "ScaleSpec", "replicas"},
	{"k8s.io/api/extensions", "Scale", "spec"},
	{"k8s.io/api/extensions", "ScaleSpec", "replicas"},
}

// omittedWhenEmpty would make a server refuse an apply.
var omittedWhenEmpty = []member{{metaGroup, "ObjectMeta", "managedFields"}}

// omittedWhenCleared are preconditions. Clearing one means "whatever is there",
// but a custom resource refuses a patch with an empty one.
var omittedWhenCleared = []member{{metaGroup, "ObjectMeta", "resourceVersion"}}

// givenAsInJSON have less in a server's protobuf than in its JSON, and an apply
// of what was read would go wrong without the rest: an empty selector means every
// pod, and the claims are an atomic list whose items say what they are.
var givenAsInJSON = []member{
	{"k8s.io/api/networking", "NetworkPolicySpec", "podSelector"},
	{"k8s.io/api/apps", "StatefulSetSpec", "volumeClaimTemplates"},
}

// typedItems are the lists whose items state their own kind, in the list's version.
var typedItems = []member{{metaGroup, "PartialObjectMetadataList", "items"}}

const crdGroup = "apiextensions"

// jsonForms name the runtime's rule for each message whose JSON does not follow from its
// fields, by the end of its group's path. The value types have Rust types of their own.
var jsonForms = map[[2]string]string{
	{"meta", "FieldsV1"}:                       "raw",
	{"meta", "GroupVersion"}:                   "group_version",
	{"runtime", "RawExtension"}:                "raw",
	{"runtime", "Unknown"}:                     "envelope",
	{crdGroup, "JSON"}:                         "raw",
	{crdGroup, "JSONSchemaPropsOrArray"}:       "schema_or_list",
	{crdGroup, "JSONSchemaPropsOrBool"}:        "schema_or_bool",
	{crdGroup, "JSONSchemaPropsOrStringArray"}: "schema_or_list",
}

func markMessages(release *facts.Release) {
	for _, pkg := range release.Packages {
		group := pkg.ImportPath
		if pkg.Version != "" {
			group = path.Dir(group)
		}
		for name, m := range release.Messages {
			if name.ImportPath != pkg.ImportPath {
				continue
			}
			m.JSONForm = jsonForms[[2]string{path.Base(group), name.Type}]
			m.Skippable = group == metaGroup && name.Type == "ManagedFieldsEntry"
			for _, typed := range typedItems {
				if typed.group == group && typed.message == name.Type {
					release.JSONField(m, typed.jsonName).TypedItems = pkg.Version
				}
			}
		}
	}
}

func markCurated(releases []*facts.Release) error {
	for _, release := range releases {
		markMessages(release)
	}
	whenEmpty := func(members []member, rule string) error {
		return mark(releases, members, func(f *facts.Field) { f.WhenEmpty = rule })
	}
	return errors.Join(
		// This mark stays with a field when a later release renames it or moves its message.
		mark(releases, credentials, func(f *facts.Field) { f.Sensitive = true }),
		whenEmpty(writtenWhenEmpty, "written"),
		whenEmpty(omittedWhenEmpty, "omitted"),
		whenEmpty(omittedWhenCleared, "omitted_if_cleared"),
		whenEmpty(givenAsInJSON, "as_in_json"),
	)
}

// mark fails on a member that no release has.
func mark(releases []*facts.Release, members []member, change func(*facts.Field)) error {
	var problems []error
	for _, wanted := range members {
		matched := false
		for _, release := range releases {
			for name, m := range release.Messages {
				if name.Type != wanted.message || path.Dir(name.ImportPath) != wanted.group {
					continue
				}
				if f := release.JSONField(m, wanted.jsonName); f != nil {
					change(f)
					matched = true
				}
			}
		}
		if !matched {
			problems = append(problems, fmt.Errorf("no version of %s has the field %s.%s", wanted.group, wanted.message, wanted.jsonName))
		}
	}
	return errors.Join(problems...)
}
