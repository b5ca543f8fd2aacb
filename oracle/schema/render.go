package schema

import (
	_ "embed"
	"fmt"
	"strconv"
	"strings"

	"kubewire/oracle/schema/descriptions"
	"kubewire/oracle/schema/facts"
	"kubewire/oracle/schema/history"
)

const (
	// signature starts every file.
	signature       = "// Written by `oracle schema`"
	fixedHeader     = signature + ". DO NOT EDIT.\n"
	describedHeader = signature + ", which keeps the description above each message and field. Edit only those.\n"
	optionsPath     = "kubewire/options.proto"
)

//go:embed options.proto
var optionsProto string

func protoPath(importPath string) string { return importPath + "/generated.proto" }

func render(schema *history.Schema, texts descriptions.Texts) tree {
	files := tree{optionsPath: fixedHeader + "\n" + optionsProto}
	for _, pkg := range schema.Packages {
		files[protoPath(pkg.ImportPath)] = describedHeader + renderFile(pkg, fileOptions(pkg, schema), texts)
		for _, importPath := range pkg.LaterPaths {
			var options optionList
			options.addString("same_package_as", facts.ProtoPackage(pkg.ImportPath))
			files[protoPath(importPath)] = fixedHeader + renderFile(copyAt(importPath, pkg), options, nil)
		}
	}
	return files
}

// copyAt declares a package's messages again, for the .proto files that import it
// by a later path.
func copyAt(importPath string, pkg *history.Package) *history.Package {
	copied := &history.Package{Package: facts.Package{ImportPath: importPath}}
	for _, m := range pkg.Messages {
		alias := &history.Message{Name: m.Name, SameAs: m.Name}
		for _, f := range m.Fields {
			plain := facts.Field{Name: f.Name, Number: f.Number, Label: f.Label, Scalar: f.Scalar, Message: f.Message}
			if plain.Message.ImportPath == pkg.ImportPath {
				plain.Message.ImportPath = importPath
			}
			alias.Fields = append(alias.Fields, history.Field{Field: plain})
		}
		copied.Messages = append(copied.Messages, alias)
	}
	copied.Imports = pkg.Imports
	return copied
}

func renderFile(pkg *history.Package, options optionList, texts descriptions.Texts) string {
	var body strings.Builder
	fmt.Fprintf(&body, "option go_package = %q;\n", pkg.ImportPath)
	for _, option := range options {
		fmt.Fprintf(&body, "option %s;\n", option)
	}
	for _, m := range pkg.Messages {
		renderMessage(&body, m, texts)
	}
	renderConstants(&body, pkg.Constants)

	imports := protoPaths(pkg.Imports)
	// protoc warns of an unused import.
	if strings.Contains(body.String(), "(kubewire.") {
		imports = append(imports, optionsPath)
	}
	var head strings.Builder
	fmt.Fprintf(&head, "\nsyntax = \"proto2\";\n\npackage %s;\n\n", facts.ProtoPackage(pkg.ImportPath))
	for _, path := range imports {
		fmt.Fprintf(&head, "import %q;\n", path)
	}
	if len(imports) > 0 {
		head.WriteString("\n")
	}
	return head.String() + body.String()
}

func protoPaths(importPaths []string) (paths []string) {
	for _, importPath := range importPaths {
		paths = append(paths, protoPath(importPath))
	}
	return paths
}

func renderMessage(out *strings.Builder, m *history.Message, texts descriptions.Texts) {
	out.WriteString("\n")
	renderDescription(out, "", texts[descriptions.Key{Message: m.Name}])
	fmt.Fprintf(out, "message %s {\n", m.Name.Type)
	renderNotes(out, m.Notes)
	for _, option := range messageOptions(m) {
		fmt.Fprintf(out, "  option %s;\n", option)
	}
	for _, f := range m.Fields {
		renderNotes(out, f.Notes)
		renderDescription(out, "  ", texts[descriptions.Key{Message: m.Name, Field: f.Name}])
		if f.Label == facts.Map {
			fmt.Fprintf(out, "  map<string, %s> %s = %d", f.ProtoType(), f.Name, f.Number)
		} else {
			fmt.Fprintf(out, "  %s %s %s = %d", f.Label, f.ProtoType(), f.Name, f.Number)
		}
		if options := fieldOptions(f); len(options) > 0 {
			fmt.Fprintf(out, " [%s]", strings.Join(options, ", "))
		}
		out.WriteString(";\n")
	}
	out.WriteString("}\n")
}

func renderNotes(out *strings.Builder, notes []string) {
	for _, note := range notes {
		fmt.Fprintf(out, "  %s%s\n", descriptions.NotePrefix, note)
	}
}

func renderDescription(out *strings.Builder, indent string, lines []string) {
	for _, line := range lines {
		fmt.Fprintf(out, "%s// %s\n", indent, line)
	}
}

func renderConstants(out *strings.Builder, constants []history.Constant) {
	for i, c := range constants {
		if i == 0 || c.Set != constants[i-1].Set {
			out.WriteString("\n")
		}
		fmt.Fprintf(out, "option (kubewire.constant) = {name: %q, value: %q", c.Set+"."+c.Name, c.Value)
		if c.Releases != "" {
			fmt.Fprintf(out, ", releases: %q", c.Releases)
		}
		if c.IsOptIn {
			out.WriteString(", opt_in: true")
		}
		out.WriteString("};\n")
	}
}

func fileOptions(pkg *history.Package, schema *history.Schema) (options optionList) {
	if pkg.Version != "" {
		options.add("group", strconv.Quote(pkg.Group))
		options.addString("version", pkg.Version)
	}
	// Every build has this package.
	if pkg.ImportPath == facts.TypeMeta.ImportPath {
		options.addString("oldest_release", schema.Oldest)
		options.addString("newest_release", schema.Newest)
	}
	options.addBool("opt_in_package", pkg.IsOptIn)
	options.addString("opt_in_imports", strings.Join(protoPaths(pkg.OptInImports), ","))
	return options
}

func messageOptions(m *history.Message) (options optionList) {
	options.addBool("kind", m.Kind)
	options.addString("plural", m.Plural)
	options.add("scope", m.Scope)
	options.addBool("slice", m.Slice)
	options.addBool("custom_json", m.CustomJSON)
	options.addString("json_form", m.JSONForm)
	options.addBool("skippable", m.Skippable)
	options.addBool("atomic", m.Atomic)
	options.addString("message_releases", m.Releases)
	options.addString("unserved_from", m.UnservedFrom)
	options.addString("replacement", m.Replacement)
	options.addBool("removed_message", m.Status != history.Current)
	options.addBool("hidden_message", m.Status == history.Hidden)
	options.addBool("opt_in", m.Status == history.OptIn)
	options.addName("same_as", m.SameAs)
	for _, rule := range m.Rules {
		options.add(rule[0], rule[1])
	}
	return options
}

func fieldOptions(f history.Field) (options optionList) {
	if f.JSONName != f.Name {
		options.addString("json", f.JSONName)
	}
	options.addBool("inline", f.Inline)
	options.addBool("pointer", f.Pointer)
	options.addBool("omit_empty", f.OmitEmpty)
	options.addBool("omit_zero", f.OmitZero)
	options.addString("patch_strategy", f.PatchStrategy)
	options.addString("patch_merge_key", f.PatchMergeKey)
	options.addString("list_type", f.ListType)
	options.addString("list_map_keys", f.ListMapKeys)
	options.addString("map_type", f.MapType)
	options.addString("default_json", f.DefaultJSON)
	options.addString("server_default", f.ServerDefault)
	options.addName("keys", f.Keys)
	options.addName("values", f.Values)
	options.addBool("sensitive", f.Sensitive)
	options.addString("when_empty", f.WhenEmpty)
	options.addString("typed_items", f.TypedItems)
	options.addString("releases", f.Releases)
	options.addBool("removed", f.Status != history.Current)
	options.addBool("hidden", f.Status == history.Hidden)
	for _, rule := range f.Rules {
		options.add(rule[0], rule[1])
	}
	return options
}

// optionList collects options in .proto syntax, leaving out empty and false ones.
type optionList []string

func (list *optionList) add(name, literal string) {
	if literal != "" {
		*list = append(*list, fmt.Sprintf("(kubewire.%s) = %s", name, literal))
	}
}

func (list *optionList) addBool(name string, value bool) {
	if value {
		list.add(name, "true")
	}
}

func (list *optionList) addString(name, value string) {
	if value != "" {
		list.add(name, strconv.Quote(value))
	}
}

func (list *optionList) addName(name string, message facts.Name) {
	if message.Type != "" {
		list.addString(name, message.Proto())
	}
}
