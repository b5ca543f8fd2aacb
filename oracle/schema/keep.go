package schema

import (
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"kubewire/oracle/schema/protofile"
)

// These options mark each declaration that upstream no longer has. The files are
// the only record of those, so every later run reads the marks back.
const (
	messageMark = "(kubewire.removed_message) = true"
	fieldMark   = "(kubewire.removed) = true"
)

var (
	importLine     = regexp.MustCompile(`(?m)^import "(.+)";$`)
	fileOptionLine = regexp.MustCompile(`(?m)^option .*\n`)
	messageBlock   = regexp.MustCompile(`(?m)^message (\w+) \{\n(?:.*\n)*?\}\n`)
)

// carryOver adds to the wanted files what only the current ones declare: that
// which is marked as kept and, with all, the rest too.
func carryOver(current, wanted tree, all bool) (tree, error) {
	result := maps.Clone(wanted)
	for name, old := range current {
		if name == optionsPath || !all && !strings.Contains(old, messageMark) && !strings.Contains(old, fieldMark) {
			continue
		}
		text, err := carryOverFile(path.Dir(name), old, wanted[name], all)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		if text != "" {
			result[name] = text
		}
	}
	return result, nil
}

// carryOverFile takes an empty text as a file that does not exist.
func carryOverFile(importPath, old, wanted string, all bool) (string, error) {
	before, err := protofile.Parse(old)
	if err != nil {
		return "", err
	}
	after, err := protofile.Parse(wanted)
	if err != nil {
		return "", err
	}
	messages := map[string]string{}
	for _, match := range messageBlock.FindAllStringSubmatch(wanted, -1) {
		messages[match[1]] = match[0]
	}
	for _, match := range messageBlock.FindAllStringSubmatch(old, -1) {
		block, name := match[0], match[1]
		if text, ok := messages[name]; ok {
			kept := keptFields(before.Messages[name], after.Messages[name], all)
			messages[name] = strings.TrimSuffix(text, "}\n") + kept + "}\n"
		} else if strings.Contains(block, messageMark) {
			messages[name] = block
		} else if all {
			messages[name] = strings.Replace(block, "{\n", "{\n  option "+messageMark+";\n", 1)
		}
	}
	if len(messages) == 0 {
		return wanted, nil
	}

	if wanted == "" {
		wanted = old
	}
	body := strings.Join(fileOptionLine.FindAllString(wanted, -1), "")
	for _, name := range slices.Sorted(maps.Keys(messages)) {
		body += "\n" + messages[name]
	}
	return renderHead(importPath, usedImports(old+wanted, body)) + body, nil
}

// keptFields leaves out a field whose number or JSON name has a new owner, so
// that it is reported as removed.
func keptFields(before, after []protofile.Field, all bool) string {
	var kept strings.Builder
	for _, old := range before {
		clashes := func(f protofile.Field) bool {
			return f.Name == old.Name || f.Number == old.Number || f.JSONName() == old.JSONName()
		}
		if (all || old.Options["removed"] != "") && !slices.ContainsFunc(after, clashes) {
			kept.WriteString("  " + markedLine(old) + "\n")
		}
	}
	return kept.String()
}

func markedLine(f protofile.Field) string {
	if f.Options["removed"] != "" {
		return f.Line
	}
	if start, ok := strings.CutSuffix(f.Line, "];"); ok {
		return start + ", " + fieldMark + "];"
	}
	return strings.TrimSuffix(f.Line, ";") + " [" + fieldMark + "];"
}

// usedImports picks, from the import lines of candidates, those that body needs.
func usedImports(candidates, body string) []string {
	used := map[string]bool{}
	if strings.Contains(body, "(kubewire.") {
		used[optionsPath] = true
	}
	for _, match := range importLine.FindAllStringSubmatch(candidates, -1) {
		if strings.Contains(body, protoPackage(path.Dir(match[1]))+".") {
			used[match[1]] = true
		}
	}
	return slices.Sorted(maps.Keys(used))
}
