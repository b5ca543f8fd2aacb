package schema

import (
	_ "embed"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"kubewire/oracle/schema/facts"
	"kubewire/oracle/schema/history"
)

// probedRules is what `rules probe` has found. That program takes minutes to build.
//
//go:embed rules.tsv
var probedRules string

// plainOptions are those whose values are not strings.
var plainOptions = []string{
	"checked", "covered", "in_thousandths", "max_items", "max_length", "maximum", "minimum", "not_empty", "one_required", "required",
}

// addRules gives each message and field the options that the probe has found for it.
func addRules(schema *history.Schema, table string) error {
	messages := map[string]*history.Message{}
	for _, pkg := range schema.Packages {
		for _, m := range pkg.Messages {
			messages[facts.ShortPath(pkg.ImportPath)+"."+m.Name.Type] = m
		}
	}
	for line := range strings.Lines(table) {
		cells := strings.Split(strings.TrimSuffix(line, "\n"), "\t")
		if len(cells) != 4 || messages[cells[0]] == nil {
			return fmt.Errorf("rules.tsv: no message for %q", line)
		}
		m, name, option, value := messages[cells[0]], cells[1], cells[2], cells[3]
		literal := value
		if !slices.Contains(plainOptions, option) {
			literal = strconv.Quote(value)
		}
		// The rules of an embedded struct's only field stand at the field that embeds it.
		at := slices.IndexFunc(m.Fields, func(f history.Field) bool {
			inner := messages[facts.ShortPath(f.Message.ImportPath)+"."+f.Message.Type]
			return f.JSONName == name || f.Inline && len(inner.Fields) == 1 && inner.Fields[0].JSONName == name
		})
		switch {
		case name == "":
			m.Rules = append(m.Rules, [2]string{option, literal})
		case at < 0:
			return fmt.Errorf("rules.tsv: no field for %q", line)
		case option == "server_default":
			m.Fields[at].ServerDefault = value
		case isNewerThanOldestJudge(m.Fields[at]) && option != "in_thousandths":
			// The oldest release that counts does not know the field, and so takes any value.
		default:
			m.Fields[at].Rules = append(m.Fields[at].Rules, [2]string{option, literal})
		}
	}
	return nil
}

func isNewerThanOldestJudge(f history.Field) bool {
	const oldestJudge = 34
	var first int
	_, err := fmt.Sscanf(f.Releases, "1.%d", &first)
	return err == nil && first > oldestJudge
}
