package history

import (
	"strings"
	"testing"

	"kubewire/oracle/schema/facts"
)

// mergedConstants takes, for each release, "Set=value" and "Alias>Set" between spaces.
// The first release has a field of the set Old.
func mergedConstants(t *testing.T, first int, texts ...string) *Package {
	t.Helper()
	var releases []*facts.Release
	for i, text := range texts {
		r := release(first+i, "A kind: "+when(i == 0, "phase 1 string"))
		r.SetAliases = map[facts.Name]facts.Name{}
		if i == 0 {
			r.Messages[parseName("A")].Fields[0].Values = parseName("Old")
		}
		for word := range strings.FieldsSeq(text) {
			if alias, target, ok := strings.Cut(word, ">"); ok {
				r.SetAliases[parseName(alias)] = parseName(target)
			} else {
				set, value, _ := strings.Cut(word, "=")
				r.Constants = append(r.Constants, facts.Constant{Set: parseName(set), Value: value})
			}
		}
		releases = append(releases, r)
	}
	schema, err := Merge(releases)
	if err != nil {
		t.Fatal(err)
	}
	return schema.Packages[0]
}

func TestConstantsOutlastEveryChange(t *testing.T) {
	for _, test := range []struct {
		name, want, fieldSet string
		first                int
		releases             []string
	}{
		{"a value is replaced", "S.A=a@1.37 S.B=b@1.38-", "", 37, []string{"S=a", "S=b S=b"}},
		{"a published set goes", "Old.A=a", "Old", 37, []string{"Old=a", ""}},
		{"an earlier set goes", "Old.A=a!", "Old", 36, []string{"Old=a", ""}},
		{"a set is renamed", "S.A=a@1.36 S.B=b", "S", 36, []string{"Old=a Old=b", "Old>S S=b"}},
		{"the later value has the name", "S.A_1_36=a@1.36 S.A=A@1.37-", "", 36, []string{"S=a", "S=A"}},
	} {
		pkg := mergedConstants(t, test.first, test.releases...)
		var got []string
		for _, c := range pkg.Constants {
			got = append(got, c.Set+"."+c.Name+"="+c.Value+when(c.Releases != "", "@"+c.Releases)+when(c.IsOptIn, "!"))
		}
		if strings.Join(got, " ") != test.want {
			t.Errorf("%s: got %s, want %s", test.name, got, test.want)
		}
		if set := pkg.Messages[0].Fields[0].Values.Type; set != test.fieldSet {
			t.Errorf("%s: the field's set is %q, want %q", test.name, set, test.fieldSet)
		}
	}
}

func TestAConstantIsNamedForItsValue(t *testing.T) {
	for value, want := range map[string]string{
		"":                            "UNSET",
		"*":                           "ALL",
		"ReadWriteOnceWithFSType":     "READ_WRITE_ONCE_WITH_FS_TYPE",
		"ExternalIPs":                 "EXTERNAL_IPS",
		"IPv4":                        "IPV4",
		"SIGRTMIN+1":                  "SIGRTMIN_PLUS_1",
		"SIGRTMAX-1":                  "SIGRTMAX_MINUS_1",
		"server auth":                 "SERVER_AUTH",
		"topology.kubernetes.io/zone": "TOPOLOGY_ZONE",
		"k8s.io/initial-events-end":   "INITIAL_EVENTS_END",
		"kubernetes":                  "KUBERNETES",
		"hugepages-":                  "HUGEPAGES_PREFIX",
		"2xx":                         "VALUE_2XX",
		"?":                           "VALUE",
	} {
		if got := constantName(value); got != want {
			t.Errorf("%q is named %s, want %s", value, got, want)
		}
	}
}
