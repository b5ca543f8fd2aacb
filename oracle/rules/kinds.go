package main

import (
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strings"

	extensions "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/install"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	aggregator "k8s.io/kube-aggregator/pkg/apis/apiregistration/install"
	"k8s.io/kubernetes/pkg/api/legacyscheme"
	_ "k8s.io/kubernetes/pkg/apis/admissionregistration/install"
	_ "k8s.io/kubernetes/pkg/apis/apps/install"
	_ "k8s.io/kubernetes/pkg/apis/authentication/install"
	_ "k8s.io/kubernetes/pkg/apis/authorization/install"
	_ "k8s.io/kubernetes/pkg/apis/autoscaling/install"
	_ "k8s.io/kubernetes/pkg/apis/batch/install"
	_ "k8s.io/kubernetes/pkg/apis/certificates/install"
	_ "k8s.io/kubernetes/pkg/apis/coordination/install"
	_ "k8s.io/kubernetes/pkg/apis/core/install"
	_ "k8s.io/kubernetes/pkg/apis/discovery/install"
	_ "k8s.io/kubernetes/pkg/apis/events/install"
	_ "k8s.io/kubernetes/pkg/apis/flowcontrol/install"
	_ "k8s.io/kubernetes/pkg/apis/networking/install"
	_ "k8s.io/kubernetes/pkg/apis/node/install"
	_ "k8s.io/kubernetes/pkg/apis/policy/install"
	_ "k8s.io/kubernetes/pkg/apis/rbac/install"
	_ "k8s.io/kubernetes/pkg/apis/resource/install"
	_ "k8s.io/kubernetes/pkg/apis/scheduling/install"
	_ "k8s.io/kubernetes/pkg/apis/storage/install"
	_ "k8s.io/kubernetes/pkg/apis/storagemigration/install"
)

var scheme = legacyscheme.Scheme

func init() {
	extensions.Install(scheme)
	aggregator.Install(scheme)
}

var stableVersion = regexp.MustCompile(`^v\d+$`)

// stableKinds are those with an ObjectMeta, in a fixed order.
func stableKinds() []schema.GroupVersionKind {
	all := scheme.AllKnownTypes()
	kinds := slices.DeleteFunc(slices.Collect(maps.Keys(all)), func(kind schema.GroupVersionKind) bool {
		_, hasMetadata := all[kind].FieldByName("ObjectMeta")
		return !hasMetadata || !stableVersion.MatchString(kind.Version) || !strings.HasSuffix(all[kind].PkgPath(), "/"+kind.Version)
	})
	slices.SortFunc(kinds, func(a, b schema.GroupVersionKind) int { return strings.Compare(a.String(), b.String()) })
	return kinds
}

func newObject(kind schema.GroupVersionKind) runtime.Object {
	object := reflect.New(scheme.AllKnownTypes()[kind]).Interface().(runtime.Object)
	object.GetObjectKind().SetGroupVersionKind(kind)
	return object
}

func defaulted(object runtime.Object) runtime.Object {
	object = object.DeepCopyObject()
	scheme.Default(object)
	return object
}
