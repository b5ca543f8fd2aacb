// Package upstream finds the packages with protobuf messages in the Kubernetes
// modules that go.mod pins.
package upstream

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"kubewire/oracle/schema/protofile"
)

var modules = []string{
	"k8s.io/api",
	"k8s.io/apiextensions-apiserver",
	"k8s.io/apimachinery",
	"k8s.io/kube-aggregator",
	"k8s.io/metrics",
}

// testOnlyPackage holds fixtures of apimachinery's own tests; no server serves it.
const testOnlyPackage = "k8s.io/apimachinery/pkg/apis/testapigroup/v1"

// Package is a Go package that has a generated.proto.
type Package struct {
	ImportPath string
	Dir        string
	Proto      *protofile.File
}

// Packages lists them by import path. It asks the go command where the modules
// are, so the working directory must be inside the oracle's module.
func Packages() ([]Package, error) {
	var packages []Package
	for _, module := range modules {
		found, err := packagesOf(module)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", module, err)
		}
		packages = append(packages, found...)
	}
	slices.SortFunc(packages, func(a, b Package) int { return strings.Compare(a.ImportPath, b.ImportPath) })
	return packages, nil
}

func packagesOf(module string) ([]Package, error) {
	root, err := moduleDir(module)
	if err != nil {
		return nil, err
	}
	var packages []Package
	err = fs.WalkDir(os.DirFS(root), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.Name() != "generated.proto" {
			return err
		}
		importPath := path.Join(module, path.Dir(name))
		if importPath == testOnlyPackage {
			return nil
		}
		file := filepath.Join(root, name)
		text, err := os.ReadFile(file)
		if err != nil {
			return err
		}
		proto, err := protofile.Parse(string(text))
		if err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
		packages = append(packages, Package{importPath, filepath.Dir(file), proto})
		return nil
	})
	return packages, err
}

// moduleDir uses `go mod download`, which unlike `go list` also works right
// after a version change, when neither go.sum nor the cache has the module.
func moduleDir(module string) (string, error) {
	command := exec.Command("go", "mod", "download", "-json", module)
	command.Stderr = os.Stderr
	output, err := command.Output()
	if err != nil {
		return "", fmt.Errorf("go mod download (run from within oracle/): %w\n%s", err, output)
	}
	var download struct{ Dir string }
	err = json.Unmarshal(output, &download)
	return download.Dir, err
}
