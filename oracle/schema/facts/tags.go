package facts

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"strconv"
	"strings"
)

// FromTags returns what a Go field's name and tags say, which is all but its
// type. It returns nil for a field that is in neither format.
func FromTags(goField reflect.StructField, inCustomJSON bool) (*Field, error) {
	jsonTag, err := parseJSONTag(goField)
	if err != nil {
		return nil, err
	}
	protoTag, err := parseProtobufTag(goField, jsonTag)
	switch {
	case err != nil:
		return nil, err
	case protoTag.absent && jsonTag.absent:
		return nil, nil
	case protoTag.absent:
		return nil, errors.New("the field is in JSON only")
	case jsonTag.absent && !inCustomJSON:
		return nil, errors.New("the field is in protobuf only")
	}
	f := &Field{
		Name:          protoTag.name,
		Number:        protoTag.number,
		PatchStrategy: goField.Tag.Get("patchStrategy"),
		PatchMergeKey: goField.Tag.Get("patchMergeKey"),
		Sensitive:     goField.Tag.Get("datapolicy") != "",
	}
	if !inCustomJSON {
		f.JSONName, f.Inline = jsonTag.name, jsonTag.inline
		// encoding/json ignores both on an inline field.
		f.OmitEmpty, f.OmitZero = jsonTag.omitEmpty && !f.Inline, jsonTag.omitZero && !f.Inline
	}
	return f, nil
}

// IsInline reports whether JSON flattens a Go field into its parent.
func IsInline(goField reflect.StructField) bool {
	tag, err := parseJSONTag(goField)
	return err == nil && tag.inline
}

type jsonTag struct {
	// name is empty if the field is absent or inline.
	name                                string
	absent, inline, omitEmpty, omitZero bool
}

// parseJSONTag follows encoding/json.
func parseJSONTag(goField reflect.StructField) (jsonTag, error) {
	text := goField.Tag.Get("json")
	if text == "-" || !goField.IsExported() && !goField.Anonymous {
		return jsonTag{absent: true}, nil
	}
	parts := strings.Split(text, ",")
	tag := jsonTag{inline: goField.Anonymous && parts[0] == ""}
	if !tag.inline {
		tag.name = cmp.Or(parts[0], goField.Name)
	}
	for _, option := range parts[1:] {
		switch option {
		case "omitempty":
			tag.omitEmpty = true
		case "omitzero":
			tag.omitZero = true
		case "inline", "":
			// No effect: only embedding without a name flattens a struct.
		default:
			return tag, fmt.Errorf("unsupported JSON option %q", option)
		}
	}
	return tag, nil
}

type protobufTag struct {
	name   string
	number int
	absent bool
}

// parseProtobufTag reads "wiretype,number,label,name=..." as upstream's
// generator does. The wire type and label are not to be trusted.
func parseProtobufTag(goField reflect.StructField, json jsonTag) (protobufTag, error) {
	text := goField.Tag.Get("protobuf")
	if text == "" || text == "-" {
		return protobufTag{absent: true}, nil
	}
	parts := strings.Split(text, ",")
	if len(parts) < 3 {
		return protobufTag{}, fmt.Errorf("malformed protobuf tag %q", text)
	}
	number, err := strconv.Atoi(parts[1])
	if err != nil {
		return protobufTag{}, fmt.Errorf("malformed protobuf tag %q", text)
	}
	name, _, _ := strings.Cut(goField.Tag.Get("json"), ",")
	if json.absent || name == "" {
		name = strings.ToLower(goField.Name[:1]) + goField.Name[1:]
	}
	// The third part is always taken as the label, even if it reads "name=...".
	for _, part := range parts[3:] {
		if tagged, ok := strings.CutPrefix(part, "name="); ok {
			name = tagged
		}
	}
	return protobufTag{name: name, number: number}, nil
}
