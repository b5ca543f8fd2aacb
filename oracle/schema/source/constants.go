package source

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"go/ast"
	"go/token"
	"regexp"
	"strconv"

	"kubewire/oracle/schema/facts"
)

// goConstant is the declaration of a Go constant.
type goConstant struct {
	scope
	name string
	// typeName is nil if the declaration states none.
	typeName, value ast.Expr
}

type goConstants struct {
	inOrder []goConstant
	byName  map[facts.Name]goConstant
}

func (constants *goConstants) addFile(importPath string, file *ast.File) {
	if constants.byName == nil {
		constants.byName = map[facts.Name]goConstant{}
	}
	for _, declaration := range file.Decls {
		group, ok := declaration.(*ast.GenDecl)
		if !ok || group.Tok != token.CONST {
			continue
		}
		for _, spec := range group.Specs {
			spec := spec.(*ast.ValueSpec)
			for i, value := range spec.Values {
				c := goConstant{scope{importPath, file}, spec.Names[i].Name, spec.Type, value}
				constants.inOrder = append(constants.inOrder, c)
				constants.byName[facts.Name{ImportPath: importPath, Type: c.name}] = c
			}
		}
	}
}

// addConstants records the exported strings that have a named type or are well known.
func (r *reader) addConstants() error {
	var problems []error
	for _, declared := range r.goConstants.inOrder {
		c, isString := r.valueOf(declared)
		if c.Set == (facts.Name{}) && isString {
			c.Set = wellKnownSet(declared.importPath, declared.name)
		}
		switch {
		case c.Set == (facts.Name{}) || !ast.IsExported(declared.name):
		case isString:
			r.release.Constants = append(r.release.Constants, c)
		default:
			problems = append(problems, fmt.Errorf("cannot work out the value of %s.%s", declared.importPath, declared.name))
		}
	}
	r.release.SetAliases = map[facts.Name]facts.Name{}
	for name, goType := range r.goTypes {
		if target := r.goTypes.namedString(name); goType.isAlias && target != (facts.Name{}) {
			r.release.SetAliases[name] = target
		}
	}
	linkWellKnownFields(r.release)
	return errors.Join(problems...)
}

func (r *reader) valueOf(declared goConstant) (c facts.Constant, isString bool) {
	c, isString = r.evaluate(declared.scope, declared.value)
	if declared.typeName != nil {
		c.Set = r.goTypes.namedString(declared.resolve(declared.typeName))
	}
	return c, isString
}

func (r *reader) evaluate(in scope, expression ast.Expr) (c facts.Constant, isString bool) {
	switch expression := ast.Unparen(expression).(type) {
	case *ast.BasicLit:
		c.Value, _ = strconv.Unquote(expression.Value)
		return c, expression.Kind == token.STRING
	case *ast.BinaryExpr:
		c, isString = r.evaluate(in, expression.X)
		rest, isRestString := r.evaluate(in, expression.Y)
		c.Value += rest.Value
		return c, isString && isRestString && expression.Op == token.ADD
	case *ast.CallExpr:
		c, isString = r.evaluate(in, expression.Args[0])
		conversion := in.resolve(expression.Fun)
		c.Set = r.goTypes.namedString(conversion)
		return c, isString && (c.Set != facts.Name{} || conversion.Type == "string")
	default:
		if declared, ok := r.goConstants.byName[in.resolve(expression)]; ok {
			return r.valueOf(declared)
		}
		return c, false
	}
}

// namedString follows aliases to a type that is defined as a string, or returns the zero name.
func (types goTypes) namedString(name facts.Name) facts.Name {
	t := types[name]
	if t == nil {
		return facts.Name{}
	}
	underlying := t.resolve(t.definition)
	if t.isAlias {
		return types.namedString(underlying)
	}
	if underlying.Type == "string" || types.namedString(underlying) != (facts.Name{}) {
		return name
	}
	return facts.Name{}
}

// setsOf returns the named strings that are the keys and the values of a field's type.
func (types goTypes) setsOf(in scope, expression ast.Expr) (keys, values facts.Name) {
	switch expression := expression.(type) {
	case *ast.StarExpr:
		return types.setsOf(in, expression.X)
	case *ast.ArrayType:
		return types.setsOf(in, expression.Elt)
	case *ast.MapType:
		_, values = types.setsOf(in, expression.Value)
		return types.namedString(in.resolve(expression.Key)), values
	}
	name := in.resolve(expression)
	if values = types.namedString(name); values == (facts.Name{}) && types[name] != nil {
		return types.setsOf(types[name].scope, types[name].definition)
	}
	return keys, values
}

var defaultMarker = regexp.MustCompile(`(?m)^\+default=(?:ref\((\w+)\)|(.+))$`)

// serverDefault reads a field's marker, which has JSON or the name of a constant.
func (r *reader) serverDefault(in scope, doc *ast.CommentGroup) (string, error) {
	match := defaultMarker.FindStringSubmatch(doc.Text())
	if match == nil || match[2] == `""` {
		return "", nil
	}
	if c, isString := r.evaluate(in, ast.NewIdent(match[1])); isString {
		return strconv.Quote(c.Value), nil
	}
	var compact bytes.Buffer
	if err := json.Compact(&compact, []byte(match[2])); err != nil {
		return "", fmt.Errorf("cannot read %s: %w", match[0], err)
	}
	return compact.String(), nil
}
