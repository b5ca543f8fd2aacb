// Package history merges the releases of Kubernetes into one schema.
//
// The newest release that has a declaration decides its form, and what Kubernetes
// removed stays, so that older data can be read. docs/upgrading.md lists the rules.
package history

import (
	"fmt"
	"slices"

	"kubewire/oracle/schema/facts"
)

// firstPublished is the Kubernetes release of kubewire's first version. What was
// removed before it is in no struct, or needs the feature "removed".
const firstPublished = 37

type history struct {
	releases Releases
	// packages holds each package by its facts.ShortPath.
	packages map[string]*pastPackage
	messages map[facts.Name]*message
	sets     map[facts.Name]*set
	// renamedSets holds the later name of each set that was renamed.
	renamedSets map[facts.Name]facts.Name
	// aliases are those of the latest release.
	aliases map[facts.Name]facts.Name
}

type pastPackage struct {
	// Package has the import path under which it was first seen.
	facts.Package
	laterPaths  []string
	isPublished bool
}

type message struct {
	facts.Traits
	name   facts.Name
	fields []*field
	notes  []string
	// named holds the releases that have a message of this name. described also
	// holds those in which its fields belonged to a message of another name.
	named, described Releases
	// isCurrent is whether the latest release describes it.
	isCurrent bool
}

type field struct {
	facts.Field
	releases Releases
	notes    []string
	// isCurrent is whether the latest declaration of its message has it.
	isCurrent bool
}

// Merge takes every release from the oldest to the newest, in order. It may take
// several patch versions of one.
func Merge(releases []*facts.Release) (*Schema, error) {
	h := &history{
		packages: map[string]*pastPackage{}, messages: map[facts.Name]*message{},
		sets: map[facts.Name]*set{}, renamedSets: map[facts.Name]facts.Name{},
	}
	for _, release := range releases {
		if err := h.add(release); err != nil {
			return nil, fmt.Errorf("%s: %w", ReleaseName(release.Minor), err)
		}
	}
	return h.schema()
}

func (h *history) add(release *facts.Release) error {
	if len(h.releases) > 0 && !slices.Contains([]int{0, 1}, release.Minor-h.releases.last()) {
		return fmt.Errorf("it cannot come straight after %s", ReleaseName(h.releases.last()))
	}
	h.releases = h.releases.with(release.Minor)
	if err := h.addPackages(release); err != nil {
		return err
	}
	h.addConstants(release)
	release = h.withStableNames(release)

	step := &step{history: h, release: release}
	step.relateMessages()
	for _, m := range h.sorted() {
		step.update(m)
	}
	for _, m := range h.sorted() {
		step.dropOverridden(m)
	}
	h.aliases = release.Aliases
	return nil
}

func (h *history) addPackages(release *facts.Release) error {
	for _, pkg := range release.Packages {
		known := h.packageAt(pkg.ImportPath)
		if known == nil {
			known = &pastPackage{Package: pkg}
			h.packages[facts.ShortPath(pkg.ImportPath)] = known
		}
		if known.Group != pkg.Group {
			return fmt.Errorf("%s and %s are of different groups, but would be one Rust module", known.ImportPath, pkg.ImportPath)
		}
		if pkg.ImportPath != known.ImportPath && !slices.Contains(known.laterPaths, pkg.ImportPath) {
			known.laterPaths = append(known.laterPaths, pkg.ImportPath)
		}
		known.isPublished = release.Minor >= firstPublished
	}
	return nil
}

func (h *history) packageAt(importPath string) *pastPackage {
	return h.packages[facts.ShortPath(importPath)]
}

// withStableNames copies a release under the names that the schema uses. A package
// keeps its first path, which your own .proto files may import.
func (h *history) withStableNames(release *facts.Release) *facts.Release {
	stable := func(name facts.Name) facts.Name {
		name.ImportPath = h.packageAt(name.ImportPath).ImportPath
		return name
	}
	renamed := &facts.Release{Minor: release.Minor, Messages: map[facts.Name]*facts.Message{}, Aliases: map[facts.Name]facts.Name{}}
	for name, m := range release.Messages {
		fields := slices.Clone(m.Fields)
		for i, f := range fields {
			if f.Scalar == "" {
				fields[i].Message = stable(f.Message)
			}
		}
		renamed.Messages[stable(name)] = &facts.Message{Traits: m.Traits, Fields: fields}
	}
	for alias, target := range release.Aliases {
		renamed.Aliases[stable(alias)] = stable(target)
	}
	return renamed
}

func (h *history) newMessage(name facts.Name) *message {
	h.messages[name] = &message{name: name}
	return h.messages[name]
}

func (h *history) sorted() []*message {
	var messages []*message
	for _, name := range facts.SortedNames(h.messages) {
		messages = append(messages, h.messages[name])
	}
	return messages
}

func (m *message) isPublished() bool {
	return len(m.described) > 0 && m.described.last() >= firstPublished
}

func (f *field) isInStruct() bool { return f.isCurrent || f.releases.last() >= firstPublished }
