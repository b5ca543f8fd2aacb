// Package source reads the facts of a release from its source files, which takes
// a fraction of a second where compiling it takes minutes.
//
// Upstream's generated.proto gives each field's label and type, so no Go type is
// ever resolved. The Go declarations give the rest.
package source

import (
	"errors"
	"fmt"
	"go/ast"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"kubewire/oracle/schema/facts"
	"kubewire/oracle/schema/protofile"
	"kubewire/oracle/schema/upstream"
)

type reader struct {
	release *facts.Release
	goTypes goTypes
	// byProtoName holds every message by its full name in protobuf.
	byProtoName map[string]facts.Name
	goConstants goConstants
}

// Read describes a release.
func Read(files *upstream.Release) (*facts.Release, error) {
	release := &facts.Release{Minor: files.Minor, Messages: map[facts.Name]*facts.Message{}, Aliases: map[facts.Name]facts.Name{}}
	r := &reader{release: release, goTypes: goTypes{}, byProtoName: map[string]facts.Name{}}
	declared := map[facts.Name][]protofile.Field{}
	for _, pkg := range files.Packages {
		release.Packages = append(release.Packages, pkg.Package)
		goFiles, err := parsePackage(pkg.Dir)
		if err != nil {
			return nil, err
		}
		for _, file := range goFiles {
			r.goTypes.addFile(pkg.ImportPath, file)
			if pkg.Version != "" {
				r.goConstants.addFile(pkg.ImportPath, file)
			}
		}
		for typeName, fields := range pkg.Proto.Messages {
			name := facts.Name{ImportPath: pkg.ImportPath, Type: typeName}
			declared[name], r.byProtoName["."+pkg.Proto.Package+"."+typeName] = fields, name
		}
	}
	var problems []error
	for _, name := range facts.SortedNames(declared) {
		m, err := r.message(name, declared[name])
		if err != nil {
			problems = append(problems, fmt.Errorf("%s: %w", name, err))
		}
		release.Messages[name] = m
	}
	if len(problems) > 0 {
		return nil, errors.Join(problems...)
	}
	for name, goType := range r.goTypes {
		if target := goType.resolve(goType.definition); goType.isAlias && release.Messages[target] != nil {
			release.Aliases[name] = target
		}
	}
	return release, errors.Join(r.addConstants(), addResources(release, files.Clientsets), addApplyFacts(release, files.ApplySchemas))
}

func (r *reader) message(name facts.Name, declared []protofile.Field) (*facts.Message, error) {
	goType := r.goTypes[name]
	if goType == nil || goType.definition == nil {
		return nil, errors.New("no Go file declares it")
	}
	m := &facts.Message{}
	if fields, ok := facts.OpaqueFields[name]; ok {
		m.CustomJSON, m.Fields = true, slices.Clone(fields)
		return m, nil
	}
	m.CustomJSON = goType.hasCustomJSON()
	m.UnservedFrom, m.Replacement = goType.lifecycle()

	// core's List is declared as `type List metav1.List`.
	for r.goTypes[goType.resolve(goType.definition)] != nil {
		goType = r.goTypes[goType.resolve(goType.definition)]
	}
	switch definition := goType.definition.(type) {
	case *ast.ArrayType:
		m.Slice, m.Fields = true, []facts.Field{{Name: "items", Number: 1}}
	case *ast.StructType:
		for _, goField := range definition.Fields.List {
			if err := r.addField(m, goType, goField); err != nil {
				return nil, err
			}
		}
	default:
		return nil, errors.New("a message must be a struct or a slice")
	}
	return m, r.setTypes(m, declared)
}

func (r *reader) addField(m *facts.Message, owner *goType, declaration *ast.Field) error {
	typeName := owner.resolve(declaration.Type)
	if typeName == facts.TypeMeta {
		m.Kind = true
		return nil
	}
	goField := reflect.StructField{Name: typeName.Type, Anonymous: len(declaration.Names) == 0}
	if !goField.Anonymous {
		goField.Name = declaration.Names[0].Name
	}
	if !ast.IsExported(goField.Name) {
		goField.PkgPath = owner.importPath
	}
	if declaration.Tag != nil {
		tag, _ := strconv.Unquote(declaration.Tag.Value)
		goField.Tag = reflect.StructTag(tag)
	}
	_, isPointer := declaration.Type.(*ast.StarExpr)
	if goField.Anonymous && isPointer {
		return errors.New("it embeds a pointer")
	}
	f, err := facts.FromTags(goField, m.CustomJSON)
	if err != nil {
		return fmt.Errorf("%s: %w", goField.Name, err)
	}
	if f == nil {
		return nil
	}
	f.Pointer = isPointer
	f.Keys, f.Values = r.goTypes.setsOf(owner.scope, declaration.Type)
	if f.ServerDefault, err = r.serverDefault(owner.scope, declaration.Doc); err != nil {
		return fmt.Errorf("%s: %w", goField.Name, err)
	}
	m.Fields = append(m.Fields, *f)
	return nil
}

// Comments returns the text of each comment in a release's API packages.
func Comments(files *upstream.Release) (comments []string, err error) {
	for _, pkg := range files.Packages {
		goFiles, err := parsePackage(pkg.Dir)
		if err != nil {
			return nil, err
		}
		for _, file := range goFiles {
			for _, comment := range file.Comments {
				comments = append(comments, comment.Text())
			}
		}
	}
	return comments, nil
}

func (r *reader) setTypes(m *facts.Message, declared []protofile.Field) error {
	if len(m.Fields) != len(declared) {
		return fmt.Errorf("Go has %d fields, generated.proto has %d", len(m.Fields), len(declared))
	}
	for i := range m.Fields {
		f := &m.Fields[i]
		at := slices.IndexFunc(declared, func(d protofile.Field) bool { return d.Name == f.Name && d.Number == f.Number })
		if at < 0 {
			return fmt.Errorf("generated.proto has no field %s = %d", f.Name, f.Number)
		}
		f.Label = facts.Label(declared[at].Label)
		if typeName := declared[at].Type; !strings.HasPrefix(typeName, ".") {
			f.Scalar = typeName
		} else if f.Message = r.byProtoName[typeName]; f.Message == (facts.Name{}) {
			return fmt.Errorf("field %s: no module that was searched has %s", f.Name, typeName)
		}
	}
	return nil
}
