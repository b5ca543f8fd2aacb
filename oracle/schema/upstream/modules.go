package upstream

import (
	"bytes"
	_ "embed"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"strings"
)

//go:embed versions.txt
var versions string

// Versions lists the versions of Kubernetes' Go modules that the schema is made
// from, oldest first. scripts/upgrade adds to them.
func Versions() []string { return strings.Fields(versions) }

// Pinned is the version that go.mod requires.
func Pinned() string { return Versions()[len(Versions())-1] }

// rootModules are where the search for API packages and their clients starts.
var rootModules = []string{
	"k8s.io/api",
	"k8s.io/apiextensions-apiserver",
	"k8s.io/apimachinery",
	"k8s.io/apiserver",
	"k8s.io/client-go",
	"k8s.io/kube-aggregator",
	"k8s.io/metrics",
}

type module struct{ Path, Dir string }

// download puts the modules into Go's module cache, unless they are there.
func download(paths []string, version string) ([]module, error) {
	command := exec.Command("go", "mod", "download", "-json")
	for _, path := range paths {
		command.Args = append(command.Args, path+"@"+version)
	}
	// Outside any module, so that no go.sum gains the sums of old releases.
	command.Dir, command.Stderr = os.TempDir(), os.Stderr
	output, err := command.Output()
	if err != nil {
		return nil, fmt.Errorf("go mod download: %w\n%s", err, output)
	}
	modules := make([]module, len(paths))
	decoder := json.NewDecoder(bytes.NewReader(output))
	for i := range modules {
		if err := decoder.Decode(&modules[i]); err != nil {
			return nil, fmt.Errorf("the output of go mod download: %w", err)
		}
	}
	return modules, nil
}
