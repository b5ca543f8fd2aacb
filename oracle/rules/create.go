package main

import (
	"context"
	"errors"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	resourcev1 "k8s.io/api/resource/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/apimachinery/pkg/util/version"
	"k8s.io/apiserver/pkg/endpoints/request"
	"k8s.io/apiserver/pkg/registry/rest"
	"k8s.io/apiserver/pkg/util/feature"
	typedcore "k8s.io/client-go/kubernetes/typed/core/v1"
	"k8s.io/klog/v2"
	serviceapi "k8s.io/kubernetes/pkg/api/service"
	"k8s.io/kubernetes/pkg/apis/authentication"
	tokens "k8s.io/kubernetes/pkg/apis/authentication/validation"
	"k8s.io/kubernetes/pkg/apis/authorization"
	reviews "k8s.io/kubernetes/pkg/apis/authorization/validation"
	"k8s.io/kubernetes/pkg/apis/core"
	"k8s.io/kubernetes/pkg/capabilities"
	"k8s.io/kubernetes/pkg/registry/apps/daemonset"
	"k8s.io/kubernetes/pkg/registry/apps/deployment"
	"k8s.io/kubernetes/pkg/registry/apps/replicaset"
	"k8s.io/kubernetes/pkg/registry/apps/statefulset"
	"k8s.io/kubernetes/pkg/registry/autoscaling/horizontalpodautoscaler"
	"k8s.io/kubernetes/pkg/registry/batch/cronjob"
	"k8s.io/kubernetes/pkg/registry/batch/job"
	"k8s.io/kubernetes/pkg/registry/core/configmap"
	"k8s.io/kubernetes/pkg/registry/core/persistentvolumeclaim"
	"k8s.io/kubernetes/pkg/registry/core/pod"
	"k8s.io/kubernetes/pkg/registry/core/secret"
	"k8s.io/kubernetes/pkg/registry/core/service"
	"k8s.io/kubernetes/pkg/registry/networking/ingress"
	"k8s.io/kubernetes/pkg/registry/networking/networkpolicy"
	"k8s.io/kubernetes/pkg/registry/policy/poddisruptionbudget"
	"k8s.io/kubernetes/pkg/registry/rbac/clusterrole"
	"k8s.io/kubernetes/pkg/registry/rbac/clusterrolebinding"
	"k8s.io/kubernetes/pkg/registry/rbac/role"
	"k8s.io/kubernetes/pkg/registry/rbac/rolebinding"
	"k8s.io/kubernetes/pkg/registry/resource/resourceclaim"
	"k8s.io/kubernetes/pkg/registry/resource/resourceclaimtemplate"
)

var strategies = map[string]rest.RESTCreateStrategy{
	"ClusterRole":             clusterrole.Strategy,
	"ClusterRoleBinding":      clusterrolebinding.Strategy,
	"ConfigMap":               configmap.Strategy,
	"CronJob":                 cronjob.Strategy,
	"DaemonSet":               daemonset.Strategy,
	"Deployment":              deployment.Strategy,
	"HorizontalPodAutoscaler": horizontalpodautoscaler.Strategy,
	"Ingress":                 ingress.Strategy,
	"Job":                     job.Strategy,
	"NetworkPolicy":           networkpolicy.Strategy,
	"PersistentVolumeClaim":   persistentvolumeclaim.Strategy,
	"Pod":                     pod.Strategy,
	"PodDisruptionBudget":     poddisruptionbudget.Strategy,
	"ReplicaSet":              replicaset.Strategy,
	"ResourceClaim":           resourceclaim.NewStrategy(adminNamespaces{}, nil),
	"ResourceClaimTemplate":   resourceclaimtemplate.NewStrategy(adminNamespaces{}),
	"Role":                    role.Strategy,
	"RoleBinding":             rolebinding.Strategy,
	"Secret":                  secret.Strategy,
	"Service":                 service.Strategy,
	"StatefulSet":             statefulset.Strategy,
}

// adminNamespaces allows admin access to devices everywhere, as a cluster might.
type adminNamespaces struct{ typedcore.NamespaceInterface }

func (adminNamespaces) Get(context.Context, string, metav1.GetOptions) (*corev1.Namespace, error) {
	labels := map[string]string{resourcev1.DRAAdminNamespaceLabelKey: "true"}
	return &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Labels: labels}}, nil
}

// oldestJudge is the release of the test server.
const oldestJudge = "1.34"

// underEachGateSet calls judge with the feature gates of the oldest release that counts, then
// with those of the newest, and then with every gate on. Gates are global, so it runs only once.
func underEachGateSet(judge func() error) error {
	klog.SetLogger(klog.Logger{}.V(0))
	capabilities.Initialize(capabilities.Capabilities{AllowPrivileged: true})
	gates := feature.DefaultMutableFeatureGate
	newest := gates.EmulationVersion()
	for _, change := range []func() error{
		func() error { return gates.SetEmulationVersion(version.MustParse(oldestJudge)) },
		func() error { return gates.SetEmulationVersion(newest) },
		func() error { return gates.SetFromMap(map[string]bool{"AllAlpha": true, "AllBeta": true}) },
	} {
		if err := change(); err != nil {
			return err
		}
		if err := judge(); err != nil {
			return err
		}
	}
	return nil
}

// create takes the steps of an apiserver between decoding and storage, without admission.
func create(object runtime.Object) (causes []metav1.StatusCause) {
	defer func() {
		// A server answers a panic with an error too.
		if cause := recover(); cause != nil {
			causes = []metav1.StatusCause{{Message: fmt.Sprint(cause)}}
		}
	}()
	kind := object.GetObjectKind().GroupVersionKind()
	object = defaulted(object)
	if pod, ok := object.(*corev1.Pod); ok && pod.Spec.ServiceAccountName == "" {
		// Every cluster's admission does this.
		pod.Spec.ServiceAccountName, pod.Spec.DeprecatedServiceAccount = "default", "default"
	}
	internal, err := scheme.ConvertToVersion(object, runtime.InternalGroupVersioner)
	if err != nil {
		return causesOf(err)
	}
	ctx := request.WithRequestInfo(context.Background(), &request.RequestInfo{
		IsResourceRequest: true, Verb: "create", APIGroup: kind.Group, APIVersion: kind.Version,
	})
	invalid := func(errs field.ErrorList) []metav1.StatusCause {
		return causesOf(apierrors.NewInvalid(kind.GroupKind(), "", errs))
	}
	switch typed := internal.(type) {
	case *authorization.SubjectAccessReview:
		typed.Namespace, typed.Status = "", authorization.SubjectAccessReviewStatus{}
		return invalid(reviews.ValidateSubjectAccessReviewCreate(ctx, scheme, typed))
	case *authentication.TokenRequest:
		return invalid(tokens.ValidateTokenRequest(typed))
	case *core.Service:
		// The storage does this before it allocates addresses.
		if typed.Spec.ClusterIP != "" && len(typed.Spec.ClusterIPs) == 0 {
			typed.Spec.ClusterIPs = []string{typed.Spec.ClusterIP}
		}
		if serviceapi.NeedsHealthCheck(typed) && typed.Spec.HealthCheckNodePort == 0 {
			typed.Spec.HealthCheckNodePort = 32767
		}
	}
	strategy, metadata := strategies[kind.Kind], internal.(metav1.Object)
	if !strategy.NamespaceScoped() {
		metadata.SetNamespace("")
	} else if metadata.GetNamespace() == "" {
		metadata.SetNamespace("default")
	}
	rest.WipeObjectMetaSystemFields(metadata)
	rest.FillObjectMetaSystemFields(metadata)
	metadata.SetManagedFields(nil)
	if metadata.GetName() == "" && metadata.GetGenerateName() != "" {
		metadata.SetName(strategy.GenerateName(metadata.GetGenerateName()))
	}
	return causesOf(rest.BeforeCreate(strategy, request.WithNamespace(ctx, metadata.GetNamespace()), internal))
}

func causesOf(err error) []metav1.StatusCause {
	if status, ok := errors.AsType[*apierrors.StatusError](err); ok && apierrors.IsInvalid(err) {
		return status.ErrStatus.Details.Causes
	} else if err != nil {
		return []metav1.StatusCause{{Message: err.Error()}}
	}
	return nil
}
