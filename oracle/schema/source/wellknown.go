package source

import (
	"path"
	"regexp"
	"strings"

	"kubewire/oracle/schema/facts"
)

// wellKnown gives a set to the constants that Go leaves without a type. The first
// pattern that matches "group.GoName" decides, and a constant that none matches is
// left out. The sets are public API, so no change here may move or drop a published constant.
var wellKnown = []struct {
	pattern *regexp.Regexp
	set     string
}{
	// These are domains, and not keys.
	{whole(`core\.(LabelNamespace\w+|NonConvertibleAnnotationPrefix)`), ""},
	{whole(`\w+\.(\w+Reason)[A-Z]\w*`), "$1"},
	{whole(`\w+\.\w*Annotation\w*`), "AnnotationKey"},
	{whole(`\w+\.\w*Label\w*`), "LabelKey"},
	{whole(`\w+\.\w*Finalizer\w*`), "FinalizerName"},
	{whole(`core\.Taint\w+`), "TaintKey"},
	{whole(`core\.(EndpointsLastChangeTriggerTime|EndpointsOverCapacity|PodDeletionCost)`), "AnnotationKey"},
	{whole(`core\.(ImagePolicyFailedOpen|ServiceAccountName|ServiceAccountUID)Key`), "AnnotationKey"},
	{whole(`apps\.Deprecated(RollbackTo|TemplateGeneration)`), "AnnotationKey"},
	{whole(`flowcontrol\.PriorityLevelPreserveZeroConcurrencySharesKey`), "AnnotationKey"},
	{whole(`core\.IsHeadlessService|extensions\.DaemonSetTemplateGenerationKey`), "LabelKey"},
	{whole(`core\.(ServiceAccount|DockerConfig|BasicAuth|SSHAuth|TLS)\w*Key`), "SecretKey"},
	{whole(`core\.(Resource(Requests)?HugePages|ResourceAttachableVolumes|DefaultResourceRequests)Prefix`), "ResourceName"},
	{whole(`(?:core|meta)\.Namespace(Default|NodeLease|Public|System)`), "NamespaceName"},
	{whole(`core\.(EventType|LogStream|ServiceTrafficDistribution)\w+`), "$1"},
	{whole(`meta\.(DryRun|FieldValidation)\w+`), "$1"},
	{whole(`meta\.Status(Success|Failure)`), "StatusOutcome"},
	{whole(`certificates\.\w+SignerName`), "SignerName"},
	{whole(`certificates\.PodCertificateRequestCondition(UnsupportedKeyType|InvalidUserConfig)`), "PodCertificateRequestReason"},
	{whole(`networking\.(IngressClassParametersReferenceScope)\w+`), "$1"},
	{whole(`policy\.\w+Condition`), "PodDisruptionBudgetConditionType"},
	{whole(`policy\.\w+Reason`), "PodDisruptionBudgetReason"},
	{whole(`rbac\.\w+Kind`), "SubjectKind"},
	{whole(`resource\.(AllocationConfigSource)\w+`), "$1"},
	{whole(`scheduling\.(\w*PodGroup)(Initially)?Scheduled`), "${1}ConditionType"},
	{whole(`scheduling\.DisruptionTarget`), "PodGroupConditionType"},
	{whole(`\w+\.(\w+Condition)[A-Z]\w*`), "${1}Type"},
}

// wellKnownFields holds the set, in the same package, of each "group.Message.field"
// that is a plain string in Go. For a map, it is the set of the keys.
var wellKnownFields = map[string]string{
	"batch.JobCondition.reason":                             "JobReason",
	"certificates.CertificateSigningRequestSpec.signerName": "SignerName",
	"core.Event.type":                                       "EventType",
	"core.PodCondition.reason":                              "PodReason",
	"core.PodLogOptions.stream":                             "LogStream",
	"core.Secret.data":                                      "SecretKey",
	"core.Secret.stringData":                                "SecretKey",
	"core.ServiceSpec.trafficDistribution":                  "ServiceTrafficDistribution",
	"core.Taint.key":                                        "TaintKey",
	"core.Toleration.key":                                   "TaintKey",
	"meta.ApplyOptions.dryRun":                              "DryRun",
	"meta.CreateOptions.dryRun":                             "DryRun",
	"meta.CreateOptions.fieldValidation":                    "FieldValidation",
	"meta.DeleteOptions.dryRun":                             "DryRun",
	"meta.ObjectMeta.finalizers":                            "FinalizerName",
	"meta.PatchOptions.dryRun":                              "DryRun",
	"meta.PatchOptions.fieldValidation":                     "FieldValidation",
	"meta.Status.status":                                    "StatusOutcome",
	"meta.UpdateOptions.dryRun":                             "DryRun",
	"meta.UpdateOptions.fieldValidation":                    "FieldValidation",
	"networking.IngressClassParametersReference.scope":      "IngressClassParametersReferenceScope",
	"rbac.Subject.kind":                                     "SubjectKind",
}

func whole(pattern string) *regexp.Regexp { return regexp.MustCompile("^(?:" + pattern + ")$") }

func groupKey(importPath string, names ...string) string {
	return path.Base(path.Dir(importPath)) + "." + strings.Join(names, ".")
}

// wellKnownSet returns the zero name for a constant that is left out.
func wellKnownSet(importPath, goName string) facts.Name {
	key := groupKey(importPath, goName)
	for _, rule := range wellKnown {
		if !rule.pattern.MatchString(key) {
			continue
		}
		if rule.set == "" {
			break
		}
		return facts.Name{ImportPath: importPath, Type: rule.pattern.ReplaceAllString(key, rule.set)}
	}
	return facts.Name{}
}

func linkWellKnownFields(release *facts.Release) {
	for name, m := range release.Messages {
		for i := range m.Fields {
			f := &m.Fields[i]
			set, ok := wellKnownFields[groupKey(name.ImportPath, name.Type, f.Name)]
			if ok && f.Label == facts.Map {
				f.Keys = facts.Name{ImportPath: name.ImportPath, Type: set}
			} else if ok {
				f.Values = facts.Name{ImportPath: name.ImportPath, Type: set}
			}
		}
	}
}
