package schema

import (
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"

	runtimeschema "k8s.io/apimachinery/pkg/runtime/schema"

	"kubewire/oracle/schema/upstream"
)

//go:generate go run ./genregistry

// goPackage is one entry of the generated registry.
type goPackage struct {
	importPath string
	// groupVersion is nil unless this is an API package.
	groupVersion *runtimeschema.GroupVersion
	// messages holds a nil pointer to each type, sorted by name.
	messages []goMessage
}

// goMessage is a pointer to a type with Kubernetes' generated protobuf code.
type goMessage interface {
	Marshal() ([]byte, error)
	Unmarshal([]byte) error
}

// checkCoverage fails if the modules hold a package or message that the
// registry lacks. The compiler catches the opposite case.
func checkCoverage(registry []goPackage, available []upstream.Package) error {
	covered := map[string]bool{}
	for _, pkg := range registry {
		covered[pkg.importPath] = true
		for _, message := range pkg.messages {
			covered[nameOf(reflect.TypeOf(message).Elem()).String()] = true
		}
	}
	var missing []error
	for _, pkg := range available {
		if !covered[pkg.ImportPath] {
			missing = append(missing, fmt.Errorf("package %s is not covered", pkg.ImportPath))
			continue
		}
		for _, name := range slices.Sorted(maps.Keys(pkg.Proto.Messages)) {
			if !covered[pkg.ImportPath+"."+name] {
				missing = append(missing, fmt.Errorf("message %s.%s is not covered", pkg.ImportPath, name))
			}
		}
	}
	if len(missing) > 0 {
		return fmt.Errorf("the registry is stale; run `go generate ./schema`:\n%w", errors.Join(missing...))
	}
	return nil
}
