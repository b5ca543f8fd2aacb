package schema

import (
	"errors"
	"fmt"
	"path"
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

// markSensitive fails on an entry that matches nothing, since a renamed field
// would otherwise start to leak without notice.
func markSensitive(schema *model, credentials []credential) error {
	var problems []error
	for _, c := range credentials {
		matched := false
		for _, m := range schema.messages {
			if path.Dir(m.goType.PkgPath()) != c.group || m.goType.Name() != c.message {
				continue
			}
			matched = true
			if f := m.jsonField(c.jsonName); f != nil {
				f.sensitive = true
			} else {
				problems = append(problems, fmt.Errorf("%s has no credential field %q", m, c.jsonName))
			}
		}
		if !matched {
			problems = append(problems, fmt.Errorf("no version of %s has the credential holder %s", c.group, c.message))
		}
	}
	return errors.Join(problems...)
}
