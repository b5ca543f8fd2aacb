package history

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"kubewire/oracle/schema/facts"
)

// Schema is the merged schema. options.proto says what each fact means.
type Schema struct {
	Oldest, Newest string
	// Packages are sorted by import path.
	Packages []*Package
}

// Package is one .proto file. Its lists hold import paths, sorted.
type Package struct {
	facts.Package
	// LaterPaths are those to which upstream has moved it.
	LaterPaths            []string
	Imports, OptInImports []string
	IsOptIn               bool
	Messages              []*Message
	Constants             []Constant
}

// Status says where a declaration stands in the newest release and in kubewire's API.
// The earlier a status comes, the more builds have the declaration.
type Status int

const (
	// Current is in the newest release.
	Current Status = iota
	// Removed is gone from Kubernetes, and stays in the Rust API.
	Removed
	// Hidden was removed before kubewire's first version, and only carries data.
	Hidden
	// OptIn is a kind that was removed as early, or a message that only those reach.
	// It needs the feature "removed".
	OptIn
)

// Message is one message. Names that do not apply are zero.
type Message struct {
	facts.Traits
	Name     facts.Name
	Status   Status
	Releases string
	SameAs   facts.Name
	Fields   []Field
	// Notes say where releases contradict each other.
	Notes []string
	// Rules are options, each with its literal. The merge gives none.
	Rules [][2]string
}

// Field is one field of a message.
type Field struct {
	facts.Field
	Status   Status
	Releases string
	Notes    []string
	Rules    [][2]string
}

func (h *history) schema() (*Schema, error) {
	statuses := h.statuses()
	byPath := map[string]*Package{}
	for _, pkg := range h.packages {
		byPath[pkg.ImportPath] = &Package{Package: pkg.Package, LaterPaths: pkg.laterPaths, IsOptIn: !pkg.isPublished}
	}
	for _, m := range h.sorted() {
		if status, isReached := statuses[m]; isReached {
			pkg := byPath[m.name.ImportPath]
			pkg.Messages = append(pkg.Messages, h.describe(m, status))
			pkg.IsOptIn = pkg.IsOptIn && status == OptIn
		}
	}
	for _, name := range facts.SortedNames(h.sets) {
		pkg := byPath[name.ImportPath]
		pkg.Constants = append(pkg.Constants, h.describeSet(name)...)
	}
	schema := &Schema{Oldest: ReleaseName(h.releases[0]), Newest: ReleaseName(h.releases.last())}
	for _, importPath := range slices.Sorted(maps.Keys(byPath)) {
		if pkg := byPath[importPath]; !pkg.IsOptIn || len(pkg.Messages) > 0 {
			pkg.setImports()
			schema.Packages = append(schema.Packages, pkg)
		}
	}
	return schema, refuseImportCycles(byPath)
}

// statuses gives each message the widest status by which anything reaches it, and
// leaves out those of the past that nothing reaches.
func (h *history) statuses() map[*message]Status {
	statuses := map[*message]Status{}
	var reach func(m *message, status Status)
	reach = func(m *message, status Status) {
		if status == Hidden && m.Kind {
			status = Removed
		}
		if known, isReached := statuses[m]; isReached && known <= status {
			return
		}
		statuses[m] = status
		for _, f := range m.fields {
			if f.Scalar == "" && !f.isInStruct() {
				reach(h.messages[f.Message], max(status, Hidden))
			} else if f.Scalar == "" {
				reach(h.messages[f.Message], status)
			}
		}
	}
	for _, m := range h.messages {
		if m.isPublished() {
			reach(m, Removed)
		} else if m.Kind {
			reach(m, OptIn)
		}
	}
	for m := range statuses {
		if m.isCurrent {
			statuses[m] = Current
		}
	}
	return statuses
}

func (h *history) describe(m *message, status Status) *Message {
	described := &Message{Traits: m.Traits, Name: m.name, Status: status, Fields: h.describeFields(m), Notes: m.notes}
	if len(m.named) > 0 && !slices.Equal(m.named, h.releases) {
		described.Releases = m.named.text(h.releases.last())
	}
	// No server serves the payload of a webhook, so its lifecycle says nothing of its use.
	isWebhookPayload := m.Plural == "" && m.has("request") && m.has("response")
	if !m.Kind || isWebhookPayload {
		described.UnservedFrom, described.Replacement = "", ""
	}
	// Upstream names a list in place of its item at times.
	if !strings.HasSuffix(m.name.Type, "List") {
		described.Replacement = strings.TrimSuffix(described.Replacement, "List")
	}
	// A message that has moved keeps its old name for as long as Go does.
	if target := h.messages[h.aliases[m.name]]; target != nil && status == Removed && !m.Kind {
		described.SameAs, described.Status, described.Fields = target.name, Current, h.describeFields(target)
	}
	return described
}

func (m *message) has(key string) bool {
	return slices.ContainsFunc(m.fields, func(f *field) bool { return f.Key() == key })
}

// describeFields puts the hidden fields last.
func (h *history) describeFields(m *message) []Field {
	var inStruct, hidden []Field
	for _, f := range m.fields {
		described := Field{Field: f.Field, Notes: f.notes}
		described.Values, described.Keys = h.knownSet(f.Values), h.knownSet(f.Keys)
		if !slices.Equal(f.releases, m.described) {
			described.Releases = f.releases.text(h.releases.last())
		}
		if !f.isInStruct() {
			described.Status = Hidden
			hidden = append(hidden, described)
			continue
		}
		if !f.isCurrent {
			described.Status = Removed
		}
		inStruct = append(inStruct, described)
	}
	return append(inStruct, hidden...)
}

func (pkg *Package) setImports() {
	// Each import, and whether more than opt-in messages use it.
	imports := map[string]bool{}
	for _, m := range pkg.Messages {
		used := []facts.Name{m.SameAs}
		for _, f := range m.Fields {
			used = append(used, f.Message)
		}
		for _, name := range used {
			if path := name.ImportPath; path != "" && path != pkg.ImportPath {
				imports[path] = imports[path] || m.Status != OptIn || pkg.IsOptIn
			}
		}
	}
	pkg.Imports = slices.Sorted(maps.Keys(imports))
	pkg.OptInImports = slices.DeleteFunc(slices.Clone(pkg.Imports), func(path string) bool { return imports[path] })
}

// refuseImportCycles fails where protoc would. No release has a cycle, but two
// of them together could.
func refuseImportCycles(packages map[string]*Package) error {
	var visit func(chain []string) error
	visit = func(chain []string) error {
		for _, next := range packages[chain[len(chain)-1]].Imports {
			if slices.Contains(chain, next) {
				return fmt.Errorf("the merged files import each other: %s", strings.Join(append(chain, next), " -> "))
			}
			if err := visit(append(chain, next)); err != nil {
				return err
			}
		}
		return nil
	}
	for _, importPath := range slices.Sorted(maps.Keys(packages)) {
		if err := visit([]string{importPath}); err != nil {
			return err
		}
	}
	return nil
}
