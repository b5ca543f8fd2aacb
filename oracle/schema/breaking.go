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
		now, ok := after[name]
		if !ok {
			changes = append(changes, name+": message removed")
			continue
		}
		for _, change := range contractChanges(messageContract(before[name]), messageContract(now)) {
			changes = append(changes, name+": "+change)
		}
		for _, old := range before[name].fields {
			for _, change := range fieldChanges(old, now.fields) {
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
	return contractChanges(fieldContract(old), fieldContract(fields[index]))
}

func contractChanges(before, after map[string]string) []string {
	var changes []string
	for _, aspect := range slices.Sorted(maps.Keys(before)) {
		if before[aspect] != after[aspect] {
			changes = append(changes, fmt.Sprintf("%s changes from %s to %s", aspect, before[aspect], cmp.Or(after[aspect], "none")))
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

// messageContract is what decides a type's shape, traits and constants. A
// message may become a kind or a resource, but not stop being one.
func messageContract(m parsedMessage) map[string]string {
	contract := map[string]string{"slice": cmp.Or(m.options["slice"], "false")}
	for _, name := range []string{"kind", "plural", "scope"} {
		if value, ok := m.options[name]; ok {
			contract[name] = value
		}
	}
	return contract
}

type parsedMessage struct {
	options map[string]string
	fields  []protofile.Field
}

// parseMessages returns every message by its full name.
func parseMessages(files tree) (map[string]parsedMessage, error) {
	messages := map[string]parsedMessage{}
	for _, path := range files.paths() {
		if path == optionsPath {
			continue
		}
		parsed, err := protofile.Parse(files[path])
		if err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
		for name, fields := range parsed.Messages {
			messages[parsed.Package+"."+name] = parsedMessage{parsed.MessageOptions[name], fields}
		}
	}
	return messages, nil
}
