package schema

import (
	"fmt"
	"io"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"kubewire/oracle/schema/facts"
)

var (
	messageStart = regexp.MustCompile(`^message (\w+) \{`)
	fieldDecl    = regexp.MustCompile(`^  ((?:optional|repeated) \S+|map<.+?>) (\w+) = (\d+)(.*)`)
	constantDecl = regexp.MustCompile(`^option \(kubewire.constant\) = \{name: "(.+?)", value: (".*?")[,}]`)
	// The options from which a field's Rust name and type are made.
	rustOption = regexp.MustCompile(`\(kubewire\.(json|inline|pointer|hidden)\) = [^,\]]+`)
)

// ListChanges is the `oracle changes` command. It lists what the schema in one
// directory declares, and that in another has changed or lacks.
func ListChanges(beforeDir, afterDir string, out io.Writer) error {
	before, err := declarations(beforeDir)
	if err != nil {
		return err
	}
	after, err := declarations(afterDir)
	if err != nil {
		return err
	}
	for _, name := range slices.Sorted(maps.Keys(before)) {
		if now, ok := after[name]; !ok {
			fmt.Fprintf(out, "- `%s` is gone.\n", name)
		} else if now != before[name] {
			fmt.Fprintf(out, "- `%s` was `%s`, and is `%s`.\n", name, before[name], now)
		}
	}
	return nil
}

// declarations holds the form of each message, field and constant.
func declarations(dir string) (map[string]string, error) {
	files, err := readTree(dir)
	forms := map[string]string{}
	for name, text := range files {
		if !strings.HasPrefix(text, describedHeader) {
			continue
		}
		pkg, message := facts.ShortPath(path.Dir(name))+".", ""
		for line := range strings.Lines(text) {
			if match := messageStart.FindStringSubmatch(line); match != nil {
				message = pkg + match[1]
				forms[message] = "message"
			} else if match := fieldDecl.FindStringSubmatch(line); match != nil {
				parts := append([]string{match[1], "=", match[3]}, rustOption.FindAllString(match[4], -1)...)
				forms[message+"."+match[2]] = strings.Join(parts, " ")
			} else if match := constantDecl.FindStringSubmatch(line); match != nil {
				forms[pkg+match[1]] = match[2]
			}
		}
	}
	if err == nil && len(forms) == 0 {
		err = fmt.Errorf("%s holds no messages", dir)
	}
	return forms, err
}
