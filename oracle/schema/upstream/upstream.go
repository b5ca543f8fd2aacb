// Package upstream finds the files that describe the API in a release of
// Kubernetes' Go modules. It imports none of them.
package upstream

import (
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"kubewire/oracle/schema/facts"
	"kubewire/oracle/schema/protofile"
)

// Release is what one version of the modules holds.
type Release struct {
	Minor int
	// Packages are sorted by import path.
	Packages   []Package
	Clientsets []Clientset
	// ApplySchemas are the Go files that hold a schema for server-side apply.
	ApplySchemas []string
}

// Package is a Go package that has a generated.proto.
type Package struct {
	facts.Package
	Dir   string
	Proto *protofile.File
}

// Clientset is a package of generated clients.
type Clientset struct {
	ImportPath string
	// Clients holds the Go source of the client of each resource.
	Clients []string
}

var (
	versionSyntax = regexp.MustCompile(`^v0\.(\d+)\.\d+$`)
	// These hold the fixtures of upstream's own tests, which no server serves.
	ignoredFolder = regexp.MustCompile(`^(testapigroup|example2?|examples|testdata|fake)$`)
	applySchema   = regexp.MustCompile(`\bapplyconfigurations?/internal/internal\.go$`)
	groupName     = regexp.MustCompile(`(?m)^const GroupName = "(.*)"`)
	groupVersion  = regexp.MustCompile(`SchemeGroupVersion\s+= schema\.GroupVersion\{Group: GroupName, Version: "(\w+)"\}`)
	apiImport     = regexp.MustCompile(`"((k8s\.io/[\w-]+)/[\w/]+)"`)
)

// Find downloads a version of the modules, such as "v0.30.0", and searches them.
func Find(version string) (*Release, error) {
	match := versionSyntax.FindStringSubmatch(version)
	if match == nil {
		return nil, fmt.Errorf("%q is not a version of the form v0.MINOR.PATCH", version)
	}
	minor, err := strconv.Atoi(match[1])
	if err != nil {
		return nil, err
	}
	s := &search{release: Release{Minor: minor}, modules: slices.Clone(rootModules)}
	for searched := 0; searched < len(s.modules); {
		modules, err := download(s.modules[searched:], version)
		if err != nil {
			return nil, err
		}
		searched = len(s.modules)
		for _, m := range modules {
			if err := s.walk(m); err != nil {
				return nil, fmt.Errorf("%s@%s: %w", m.Path, version, err)
			}
		}
	}
	slices.SortFunc(s.release.Packages, func(a, b Package) int { return strings.Compare(a.ImportPath, b.ImportPath) })
	return &s.release, nil
}

type search struct {
	release Release
	// modules grows when an API package turns out to have moved.
	modules []string
}

func (s *search) walk(m module) error {
	return fs.WalkDir(os.DirFS(m.Dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		importPath, dir := path.Join(m.Path, path.Dir(name)), filepath.Join(m.Dir, path.Dir(name))
		switch {
		case entry.IsDir() && ignoredFolder.MatchString(entry.Name()):
			return fs.SkipDir
		case entry.Name() == "generated.proto":
			err = s.addPackage(importPath, dir)
		case entry.Name() == "register.go":
			err = s.followMove(importPath, dir)
		case entry.Name() == "clientset.go":
			err = s.addClientset(importPath, dir)
		case applySchema.MatchString(name):
			s.release.ApplySchemas = append(s.release.ApplySchemas, filepath.Join(m.Dir, name))
		}
		if err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
		return nil
	})
}

func (s *search) addPackage(importPath, dir string) error {
	text, err := os.ReadFile(filepath.Join(dir, "generated.proto"))
	if err != nil {
		return err
	}
	pkg := Package{Package: facts.Package{ImportPath: importPath}, Dir: dir}
	if pkg.Proto, err = protofile.Parse(string(text)); err != nil {
		return err
	}
	// Only an API package has this file with both declarations.
	register, _ := os.ReadFile(filepath.Join(dir, "register.go"))
	if group, version := groupName.FindSubmatch(register), groupVersion.FindSubmatch(register); group != nil && version != nil {
		pkg.Group, pkg.Version = string(group[1]), string(version[1])
	} else if strings.Contains(string(register), "SchemeGroupVersion") {
		return fmt.Errorf("cannot read the group and version in %s/register.go", importPath)
	}
	s.release.Packages = append(s.release.Packages, pkg)
	return nil
}

// followMove adds the module to which an API package has moved. The package that
// is left behind registers the one of the same group and version there.
func (s *search) followMove(importPath, dir string) error {
	source, err := os.ReadFile(filepath.Join(dir, "register.go"))
	for _, match := range apiImport.FindAllStringSubmatch(string(source), -1) {
		if facts.ShortPath(match[1]) == facts.ShortPath(importPath) && !slices.Contains(s.modules, match[2]) {
			s.modules = append(s.modules, match[2])
		}
	}
	return err
}

func (s *search) addClientset(importPath, dir string) error {
	files, err := fs.Glob(os.DirFS(dir), "typed/*/*/*.go")
	if err != nil {
		return err
	}
	clientset := Clientset{ImportPath: importPath}
	for _, file := range files {
		source, err := os.ReadFile(filepath.Join(dir, file))
		if err != nil {
			return err
		}
		if strings.Contains(string(source), "Getter interface {") {
			clientset.Clients = append(clientset.Clients, string(source))
		}
	}
	// One that has moved leaves only aliases behind.
	if len(clientset.Clients) > 0 {
		s.release.Clientsets = append(s.release.Clientsets, clientset)
	}
	return nil
}
