package schema

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// tree holds the text of a directory's files by slash-separated relative path.
type tree map[string]string

func (t tree) paths() []string { return slices.Sorted(maps.Keys(t)) }

// readTree treats a missing directory as an empty one.
func readTree(dir string) (tree, error) {
	files := tree{}
	if _, err := os.Stat(dir); errors.Is(err, fs.ErrNotExist) {
		return files, nil
	}
	root := os.DirFS(dir)
	err := fs.WalkDir(root, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		text, err := fs.ReadFile(root, name)
		files[name] = string(text)
		return err
	})
	if err != nil {
		return nil, fmt.Errorf("reading %s: %w", dir, err)
	}
	return files, nil
}

// staleFiles lists every difference between two trees.
func staleFiles(current, wanted tree) []string {
	var stale []string
	for _, name := range wanted.paths() {
		if text, ok := current[name]; !ok {
			stale = append(stale, name+": missing")
		} else if text != wanted[name] {
			stale = append(stale, name+": differs")
		}
	}
	for _, name := range current.paths() {
		if _, ok := wanted[name]; !ok {
			stale = append(stale, name+": extra")
		}
	}
	return stale
}

// foreignFiles lists the files that the extractor did not write.
func foreignFiles(current tree) []string {
	return slices.DeleteFunc(current.paths(), func(name string) bool {
		return strings.HasPrefix(current[name], signature)
	})
}

// writeTree leaves unchanged files alone, so that cargo does not rebuild.
func writeTree(dir string, current, wanted tree) error {
	for _, name := range wanted.paths() {
		if current[name] == wanted[name] {
			continue
		}
		target := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(target), 0o755); err != nil {
			return err
		}
		if err := os.WriteFile(target, []byte(wanted[name]), 0o644); err != nil {
			return err
		}
	}
	for _, name := range current.paths() {
		if _, ok := wanted[name]; ok {
			continue
		}
		if err := os.Remove(filepath.Join(dir, name)); err != nil {
			return err
		}
		// Remove fails at the first parent that is not empty.
		parent := path.Dir(name)
		for parent != "." && os.Remove(filepath.Join(dir, parent)) == nil {
			parent = path.Dir(parent)
		}
	}
	return nil
}
