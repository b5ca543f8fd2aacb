package schema

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"kubewire/oracle/schema/protofile"
)

// breakingChanges lists each message and field of the current schema that the
// wanted one removes or retypes.
func breakingChanges(current, wanted tree) ([]string, error) {
	before, err := parseMessages(current)
	if err != nil {
		return nil, err
	}
	after, err := parseMessages(wanted)
	if err != nil {
		return nil, err
	}
	var changes []string
	for _, name := range slices.Sorted(maps.Keys(before)) {
		fields, ok := after[name]
		if !ok {
			changes = append(changes, name+": message removed")
			continue
		}
		for _, old := range before[name] {
			for _, change := range fieldChanges(old, fields) {
				changes = append(changes, name+"."+old.Name+": "+change)
			}
		}
	}
	return changes, nil
}

func fieldChanges(old protofile.Field, fields []protofile.Field) []string {
	index := slices.IndexFunc(fields, func(f protofile.Field) bool { return f.Name == old.Name })
	if index < 0 {
		return []string{"field removed"}
	}
	var changes []string
	before, after := fieldContract(old), fieldContract(fields[index])
	for _, aspect := range slices.Sorted(maps.Keys(before)) {
		if before[aspect] != after[aspect] {
			changes = append(changes, fmt.Sprintf("%s changes from %s to %s", aspect, before[aspect], after[aspect]))
		}
	}
	return changes
}

// fieldContract is what users' code and stored data rely on.
func fieldContract(f protofile.Field) map[string]string {
	return map[string]string{
		"number":    strconv.Itoa(f.Number),
		"label":     f.Label,
		"type":      f.Type,
		"pointer":   cmp.Or(f.Options["pointer"], "false"),
		"inline":    cmp.Or(f.Options["inline"], "false"),
		"JSON name": f.JSONName(),
	}
}

// parseMessages returns the fields of every message by its full name.
func parseMessages(files tree) (map[string][]protofile.Field, error) {
	messages := map[string][]protofile.Field{}
	for _, path := range files.paths() {
		if path == optionsPath {
			continue
		}
		parsed, err := protofile.Parse(files[path])
		if err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
		for name, fields := range parsed.Messages {
			messages[parsed.Package+"."+name] = fields
		}
	}
	return messages, nil
}
