package schema

import (
	"errors"
	"fmt"
	"path"

	"kubewire/oracle/schema/facts"
)

// credential names a field that holds a secret. Upstream's API types do not
// mark them, so the list is kept here.
type credential struct {
	// group is the import path without the version: all versions match.
	group, message, jsonName string
}

var credentials = []credential{
	{"k8s.io/api/authentication", "TokenRequestStatus", "token"},
	{"k8s.io/api/authentication", "TokenReviewSpec", "token"},
	{"k8s.io/api/core", "Secret", "data"},
	{"k8s.io/api/core", "Secret", "stringData"},
}

// markSensitive fails on an entry that no release matches. The mark of a field
// stays with it when a later release renames it or moves its message.
func markSensitive(releases []*facts.Release, credentials []credential) error {
	var problems []error
	for _, c := range credentials {
		matched := false
		for _, release := range releases {
			for name, m := range release.Messages {
				if name.Type != c.message || path.Dir(name.ImportPath) != c.group {
					continue
				}
				if f := release.JSONField(m, c.jsonName); f != nil {
					f.Sensitive, matched = true, true
				}
			}
		}
		if !matched {
			problems = append(problems, fmt.Errorf("no version of %s has the credential %s.%s", c.group, c.message, c.jsonName))
		}
	}
	return errors.Join(problems...)
}
