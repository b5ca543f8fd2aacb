// Package protofile reads the flat, one-declaration-a-line subset of proto2
// that Kubernetes' generated.proto files use.
package protofile

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

// File is one .proto file.
type File struct {
	Package string
	// Messages holds each message's fields, in the order written.
	Messages map[string][]Field
}

// Field is one field of a message.
type Field struct {
	// Label is "optional", "repeated" or "map". A map's key is a string.
	Label string
	// Type is a scalar, or a message's full name after a dot; for a map, the value's.
	Type   string
	Name   string
	Number int
}

var (
	blockComment = regexp.MustCompile(`(?s)^/\*.*?\*/`)
	packageLine  = regexp.MustCompile(`^package ([\w.]+);$`)
	messageLine  = regexp.MustCompile(`^message (\w+) \{$`)
	fieldLine    = regexp.MustCompile(`^(?:(optional|repeated) ([\w.]+)|map<string, ([\w.]+)>) (\w+) = (\d+);$`)
	ignoredLine  = regexp.MustCompile(`^(//|syntax |import |option |$)`)
)

// Parse reads a file, and fails on any line outside the subset.
func Parse(text string) (*File, error) {
	file := &File{Messages: map[string][]Field{}}
	message := ""
	for line := range strings.Lines(blockComment.ReplaceAllString(text, "")) {
		line = strings.TrimSpace(line)
		if ignoredLine.MatchString(line) {
			continue
		} else if m := packageLine.FindStringSubmatch(line); m != nil {
			file.Package = m[1]
		} else if m := messageLine.FindStringSubmatch(line); m != nil && message == "" {
			message = m[1]
			file.Messages[message] = nil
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
	field = Field{Label: match[1], Type: match[2], Name: match[4]}
	if mapValue := match[3]; mapValue != "" {
		field.Label, field.Type = "map", mapValue
	}
	if first := field.Type[0]; 'A' <= first && first <= 'Z' {
		field.Type = pkg + "." + field.Type
	}
	// Older releases write a full name without its leading dot.
	if strings.Index(field.Type, ".") > 0 {
		field.Type = "." + field.Type
	}
	field.Number, err = strconv.Atoi(match[5])
	return field, err
}
