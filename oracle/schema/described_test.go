package schema

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"kubewire/oracle/schema/descriptions"
	"kubewire/oracle/schema/facts"
	"kubewire/oracle/schema/source"
)

func key(shortPath, message, field string) descriptions.Key {
	return descriptions.Key{Message: facts.Name{ImportPath: "k8s.io/api/" + shortPath, Type: message}, Field: field}
}

func TestDescriptionsAreKeptAndSharedWithTwins(t *testing.T) {
	texts := descriptions.Texts{
		key("apps/v1", "DeploymentSpec", ""):                          {"Two", "lines."},
		key("apps/v1", "DeploymentSpec", "paused"):                    {"Stable."},
		key("apps/v1beta2", "DeploymentSpec", "paused"):               {"Its own."},
		key("scheduling/v1", "WorkloadPodGroupResourceClaim", "name"): {"Moved."},
		key("resource/v1alpha3", "ResourceSliceList", "metadata"):     {"Below a conflict."},
	}
	dir := dirWith(t, render(extracted(t), texts))
	if err := runCommand(dir); err != nil {
		t.Fatal(err)
	}
	texts[key("apps/v1beta1", "DeploymentSpec", "")] = []string{"Two", "lines."}
	texts[key("apps/v1beta1", "DeploymentSpec", "paused")] = []string{"Stable."}
	texts[key("scheduling/v1alpha3", "WorkloadPodGroupResourceClaim", "name")] = []string{"Moved."}
	texts[key("extensions/v1beta1", "DeploymentSpec", "paused")] = nil
	files, err := readTree(dir)
	if err != nil {
		t.Fatal(err)
	}
	written := readDescriptions(files)
	for key, want := range texts {
		if got, ok := written[key]; !ok || !slices.Equal(got, want) {
			t.Errorf("%s has %q, want %q", key, got, want)
		}
	}
}

func TestMissingAndCopiedDescriptionsAreFound(t *testing.T) {
	comments, err := source.Comments(pinnedFiles(t))
	if err != nil {
		t.Fatal(err)
	}
	plainWords := func(comment string) []string {
		return slices.DeleteFunc(strings.Fields(comment), func(word string) bool { return word[0] < 'A' })
	}
	words := plainWords(comments[slices.IndexFunc(comments, func(comment string) bool {
		return strings.HasPrefix(comment, "Pod is ")
	})])
	file := strings.Join([]string{
		"// Ours: " + strings.ToUpper(strings.Join(words[:4], ", ")),
		"// `" + strings.Join(words[4:8], "` `") + "` zzz.",
		"message Eight {",
		"  // " + strings.Join(words[:7], " ") + " zzz.",
		"  optional string seven = 1;",
		"  map<string, string> bare = 2;",
		"}",
	}, "\n")
	var out strings.Builder
	err = CheckDescriptions(dirWith(t, tree{"g/v1/generated.proto": file, "g/v1beta1/generated.proto": "message New {\n}"}), &out)
	wantError(t, err, "need a description:\n  g/v1.Eight.bare\n", "Kubernetes:\n  g/v1.Eight: ")
	if strings.Contains(err.Error(), "seven") || strings.Contains(err.Error(), "New") {
		t.Errorf("it refuses too much: %v", err)
	}
	if !strings.Contains(out.String(), "g/v1beta1.New") {
		t.Errorf("the beta message is not listed: %s", &out)
	}
	wantError(t, CheckDescriptions(filepath.Join(t.TempDir(), "absent"), &out), "holds no messages")
}
