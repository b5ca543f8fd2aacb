package source

import (
	"fmt"
	"regexp"

	"kubewire/oracle/schema/facts"
	"kubewire/oracle/schema/upstream"
)

var (
	clientGetter = regexp.MustCompile(`Getter interface \{\n\t(\w+)\((namespace string)?\)`)
	// Reviews can only be created.
	clientResult = regexp.MustCompile(`(?m)^\t(?:Get|Create)\(ctx .*\) \(\*(\w+)\.(\w+), error\)$`)
	// The generator has had two ways of writing a client.
	clientPlural = regexp.MustCompile(`(?:\tResource\(|gentype\.NewClient.*\(\s+)"(\w+)"`)
	namedImport  = regexp.MustCompile(`(?m)^\t(\w+) "(.+)"$`)
)

// addResources sets plural and scope from the generated clients. No rule gives
// them: NodeMetrics is served as "nodes".
func addResources(release *facts.Release, clientsets []upstream.Clientset) error {
	for _, clientset := range clientsets {
		for _, client := range clientset.Clients {
			if err := addResource(release, client); err != nil {
				return fmt.Errorf("%s: %w", clientset.ImportPath, err)
			}
		}
	}
	if m := release.Messages[facts.Binding]; m != nil {
		m.Plural, m.Scope = "bindings", "NAMESPACED"
	}
	return nil
}

func addResource(release *facts.Release, client string) error {
	result := clientResult.FindStringSubmatch(client)
	if result == nil {
		// Evictions have a client, but are a subresource of pods.
		return nil
	}
	name := facts.Name{Type: result[2]}
	for _, match := range namedImport.FindAllStringSubmatch(client, -1) {
		if match[1] == result[1] {
			name.ImportPath = match[2]
		}
	}
	m, getter, plural := release.Messages[name], clientGetter.FindStringSubmatch(client), clientPlural.FindStringSubmatch(client)
	if m == nil || !m.Kind || getter == nil || plural == nil {
		return fmt.Errorf("cannot read the client of %s", name)
	}
	m.Plural, m.Scope = plural[1], "CLUSTER"
	if getter[2] != "" {
		m.Scope = "NAMESPACED"
	}
	return nil
}
