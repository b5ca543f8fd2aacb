package history

import (
	"cmp"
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
	LaterPaths                    []string
	Imports, LegacyImports, Needs []string
	IsLegacy                      bool
	Messages                      []*Message
	Constants                     []Constant
}

// Status says where a declaration stands in the newest release and in kubewire's API.
// The earlier a status comes, the more builds have the declaration.
type Status int

const (
	// Current is in the newest release.
	Current Status = iota
	// Removed was published, and is gone.
	Removed
	// Historical was gone before it could be published.
	Historical
	// Legacy is a historical kind, or a message that only those reach.
	Legacy
)

// Message is one message. Names that do not apply are zero.
type Message struct {
	facts.Traits
	Name                       facts.Name
	Status                     Status
	Releases                   string
	SameAs, SplitFrom, MovedTo facts.Name
	Fields                     []Field
	// Notes say where releases contradict each other.
	Notes []string
}

// Field is one field of a message.
type Field struct {
	facts.Field
	Status   Status
	Releases string
	// RustName is set if the Rust name does not come from Key.
	RustName    string
	RustPointer bool
	Notes       []string
}

func (h *history) schema() (*Schema, error) {
	statuses := h.statuses()
	byPath := map[string]*Package{}
	for _, pkg := range h.packages {
		byPath[pkg.ImportPath] = &Package{Package: pkg.Package, LaterPaths: pkg.laterPaths, IsLegacy: !pkg.isPublished}
	}
	for _, m := range h.sorted() {
		if status, isReached := statuses[m]; isReached {
			pkg := byPath[m.name.ImportPath]
			pkg.Messages = append(pkg.Messages, h.describe(m, status))
			pkg.IsLegacy = pkg.IsLegacy && status == Legacy
		}
	}
	for _, name := range facts.SortedNames(h.sets) {
		pkg := byPath[name.ImportPath]
		pkg.Constants = append(pkg.Constants, h.describeSet(name)...)
	}
	schema := &Schema{Oldest: ReleaseName(h.releases[0]), Newest: ReleaseName(h.releases.last())}
	for _, importPath := range slices.Sorted(maps.Keys(byPath)) {
		if pkg := byPath[importPath]; !pkg.IsLegacy || len(pkg.Messages) > 0 {
			pkg.setImports(h.packageAt(importPath).publishedImports)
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
		if status == Historical && (m.Kind || m.hasStruct) {
			status = Removed
		}
		if known, isReached := statuses[m]; isReached && known <= status {
			return
		}
		statuses[m] = status
		reach(m.holder, status)
		for _, f := range m.fields {
			if f.Scalar == "" && f.slot == nil {
				reach(h.messages[f.Message], max(status, Historical))
			} else if f.Scalar == "" {
				reach(h.messages[f.Message], status)
			}
		}
	}
	for _, m := range h.messages {
		if m.isPublished() {
			reach(m, Removed)
		} else if m.Kind || m.hasStruct {
			reach(m, Legacy)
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
	switch {
	case m.holder == m:
		if m.follows != nil {
			described.MovedTo = m.follows.name
		}
	case m.Traits == m.holder.Traits && slices.EqualFunc(described.Fields, h.describeFields(m.holder), Field.equal):
		described.SameAs = m.holder.name
	default:
		described.SplitFrom = m.holder.name
	}
	return described
}

func (m *message) has(key string) bool {
	return slices.ContainsFunc(m.fields, func(f *field) bool { return f.Key() == key })
}

// describeFields puts the historical fields last.
func (h *history) describeFields(m *message) []Field {
	var published, historical []Field
	for _, f := range m.fields {
		described := Field{Field: f.Field, RustPointer: f.Pointer, Notes: f.notes}
		described.Values, described.Keys = h.knownSet(f.Values), h.knownSet(f.Keys)
		if !slices.Equal(f.releases, m.described) {
			described.Releases = f.releases.text(h.releases.last())
		}
		if f.slot == nil {
			described.Status = Historical
			historical = append(historical, described)
			continue
		}
		if !f.isCurrent {
			described.Status = Removed
		}
		if described.RustPointer = f.slot.pointer; f.slot.name != f.Key() {
			described.RustName = f.slot.name
		}
		published = append(published, described)
	}
	return append(published, historical...)
}

func (f Field) equal(other Field) bool {
	f.Hints = other.Hints
	return f.Field == other.Field && f.Status == other.Status && f.Releases == other.Releases &&
		f.RustName == other.RustName && f.RustPointer == other.RustPointer
}

func (pkg *Package) setImports(published map[string]bool) {
	// Each import, and whether more than legacy messages use it.
	imports, needs := map[string]bool{}, maps.Clone(published)
	for _, m := range pkg.Messages {
		needs[cmp.Or(m.SameAs, m.SplitFrom, m.Name).ImportPath] = true
		for _, f := range m.Fields {
			if path := f.Message.ImportPath; path != "" && path != pkg.ImportPath {
				imports[path] = imports[path] || m.Status != Legacy || pkg.IsLegacy
			}
		}
	}
	pkg.Imports = slices.Sorted(maps.Keys(imports))
	pkg.LegacyImports = slices.DeleteFunc(slices.Clone(pkg.Imports), func(path string) bool { return imports[path] })
	pkg.Needs = slices.DeleteFunc(slices.Sorted(maps.Keys(needs)), func(path string) bool {
		return imports[path] || path == pkg.ImportPath
	})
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
