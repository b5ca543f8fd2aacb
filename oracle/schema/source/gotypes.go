package source

import (
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"kubewire/oracle/schema/facts"
)

// scope is the file in which an expression stands.
type scope struct {
	importPath string
	file       *ast.File
}

// goType is the declaration of a named Go type.
type goType struct {
	scope
	definition ast.Expr
	isAlias    bool
	methods    map[string]*ast.FuncDecl
}

type goTypes map[facts.Name]*goType

// These files are most of the text, and declare nothing that is needed.
var skippedFile = regexp.MustCompile(`(_test|\.pb|_swagger_doc_generated|zz_generated\.(deepcopy|conversion|validations))\.go$`)

func parsePackage(dir string) ([]*ast.File, error) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, err
	}
	var files []*ast.File
	for _, entry := range entries {
		if name := entry.Name(); strings.HasSuffix(name, ".go") && !skippedFile.MatchString(name) {
			mode := parser.SkipObjectResolution | parser.ParseComments
			file, err := parser.ParseFile(token.NewFileSet(), filepath.Join(dir, name), nil, mode)
			if err != nil {
				return nil, err
			}
			files = append(files, file)
		}
	}
	return files, nil
}

func (types goTypes) addFile(importPath string, file *ast.File) {
	named := func(typeName string) *goType {
		name := facts.Name{ImportPath: importPath, Type: typeName}
		if types[name] == nil {
			types[name] = &goType{scope: scope{importPath: importPath}, methods: map[string]*ast.FuncDecl{}}
		}
		return types[name]
	}
	ast.Inspect(file, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.TypeSpec:
			t := named(node.Name.Name)
			t.file, t.definition, t.isAlias = file, node.Type, node.Assign.IsValid()
			return false
		case *ast.FuncDecl:
			if node.Recv != nil {
				receiver := node.Recv.List[0].Type
				if pointer, ok := receiver.(*ast.StarExpr); ok {
					receiver = pointer.X
				}
				if name, ok := receiver.(*ast.Ident); ok {
					named(name.Name).methods[node.Name.Name] = node
				}
			}
			return false
		}
		return true
	})
}

// resolve returns what an expression names, or the zero name if the expression
// is more than a name.
func (s scope) resolve(expression ast.Expr) facts.Name {
	switch expression := expression.(type) {
	case *ast.Ident:
		return facts.Name{ImportPath: s.importPath, Type: expression.Name}
	case *ast.SelectorExpr:
		for _, spec := range s.file.Imports {
			importPath := strings.Trim(spec.Path.Value, `"`)
			alias := path.Base(importPath)
			if spec.Name != nil {
				alias = spec.Name.Name
			}
			if qualifier, ok := expression.X.(*ast.Ident); ok && qualifier.Name == alias {
				return facts.Name{ImportPath: importPath, Type: expression.Sel.Name}
			}
		}
	}
	return facts.Name{}
}

func (t *goType) hasCustomJSON() bool {
	names := []string{"MarshalJSON", "UnmarshalJSON", "MarshalText", "UnmarshalText"}
	return slices.ContainsFunc(names, func(name string) bool { return t.methods[name] != nil })
}

// lifecycle reads the generated methods that return a major and a minor version,
// and a group, a version and a kind.
func (t *goType) lifecycle() (unservedFrom, replacement string) {
	if parts := t.literals("APILifecycleReplacement"); len(parts) == 3 {
		replacement = path.Join(parts[0], parts[1]) + " " + parts[2]
	}
	return strings.Join(t.literals("APILifecycleRemoved"), "."), replacement
}

func (t *goType) literals(method string) (values []string) {
	if declaration := t.methods[method]; declaration != nil {
		for node := range ast.Preorder(declaration.Body) {
			if literal, ok := node.(*ast.BasicLit); ok {
				values = append(values, strings.Trim(literal.Value, `"`))
			}
		}
	}
	return values
}
