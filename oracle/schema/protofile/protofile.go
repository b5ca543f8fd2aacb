// Package protofile reads the flat, one-declaration-a-line subset of proto2
// that both Kubernetes' generated.proto files and the extractor's output use.
package protofile

import (
	"cmp"
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

// File is one .proto file.
type File struct {
	Package   string
	GoPackage string
	// Messages holds each message's fields, in the order written.
	Messages map[string][]Field
	// MessageOptions holds each message's options, in the form of Field.Options.
	MessageOptions map[string]map[string]string
}

// Field is one field of a message.
type Field struct {
	// Label is "optional", "repeated" or "map". A map's key is a string.
	Label string
	// Type is a scalar or a fully qualified message; for a map, the value's.
	Type   string
	Name   string
	Number int
	// Options holds the kubewire options by short name, strings unquoted.
	Options map[string]string
	// Line is the declaration as written, without its indent.
	Line string
}

// JSONName is the field's key in JSON, by the extractor's options.
func (f Field) JSONName() string { return cmp.Or(f.Options["json"], f.Name) }

var (
	blockComment  = regexp.MustCompile(`(?ms)^/\*.*?\*/`)
	packageLine   = regexp.MustCompile(`^package ([\w.]+);$`)
	goPackageLine = regexp.MustCompile(`^option go_package = "(.+)";$`)
	messageLine   = regexp.MustCompile(`^message (\w+) \{$`)
	fieldLine     = regexp.MustCompile(`^(?:(optional|repeated) ([\w.]+)|map<string, ([\w.]+)>) (\w+) = (\d+)(?: \[(.*)\])?;$`)
	optionPair    = regexp.MustCompile(`\(kubewire\.(\w+)\) = ("(?:[^"\\]|\\.)*"|\w+)`)
	ignoredLine   = regexp.MustCompile(`^(//|syntax |import |option |$)`)
)

// Parse reads a file, and fails on any line outside the subset.
func Parse(text string) (*File, error) {
	file := &File{Messages: map[string][]Field{}, MessageOptions: map[string]map[string]string{}}
	message := ""
	for line := range strings.Lines(blockComment.ReplaceAllString(text, "")) {
		line = strings.TrimSpace(line)
		if m := packageLine.FindStringSubmatch(line); m != nil {
			file.Package = m[1]
		} else if m := goPackageLine.FindStringSubmatch(line); m != nil {
			file.GoPackage = m[1]
		} else if strings.HasPrefix(line, "option ") && message != "" {
			if err := parseOptions(line, file.MessageOptions[message]); err != nil {
				return nil, fmt.Errorf("%q: %w", line, err)
			}
		} else if ignoredLine.MatchString(line) {
			continue
		} else if m := messageLine.FindStringSubmatch(line); m != nil && message == "" {
			message = m[1]
			file.Messages[message] = nil
			file.MessageOptions[message] = map[string]string{}
		} else if m := fieldLine.FindStringSubmatch(line); m != nil && message != "" {
			field, err := parseField(m, file.Package)
			if err != nil {
				return nil, fmt.Errorf("%q: %w", line, err)
			}
			file.Messages[message] = append(file.Messages[message], field)
		} else if line == "}" && message != "" {
			message = ""
		} else {
			return nil, fmt.Errorf("unexpected line %q", line)
		}
	}
	if message != "" {
		return nil, fmt.Errorf("message %s is not closed", message)
	}
	return file, nil
}

func parseField(match []string, pkg string) (field Field, err error) {
	field = Field{Label: match[1], Type: match[2], Name: match[4], Options: map[string]string{}, Line: match[0]}
	if mapValue := match[3]; mapValue != "" {
		field.Label, field.Type = "map", mapValue
	}
	// Scalars are lower case and qualified names start with a dot.
	if first := field.Type[0]; 'A' <= first && first <= 'Z' {
		field.Type = "." + pkg + "." + field.Type
	}
	if field.Number, err = strconv.Atoi(match[5]); err != nil {
		return field, err
	}
	return field, parseOptions(match[6], field.Options)
}

func parseOptions(text string, options map[string]string) (err error) {
	for _, option := range optionPair.FindAllStringSubmatch(text, -1) {
		value := option[2]
		if value[0] == '"' {
			if value, err = strconv.Unquote(value); err != nil {
				return err
			}
		}
		options[option[1]] = value
	}
	return nil
}
