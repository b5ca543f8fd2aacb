package schema

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"path"
	"strings"

	"kubewire/oracle/schema/descriptions"
	"kubewire/oracle/schema/source"
	"kubewire/oracle/schema/upstream"
)

func readDescriptions(files tree) descriptions.Texts {
	texts := descriptions.Texts{}
	for name, text := range files {
		if !strings.HasPrefix(text, fixedHeader) {
			texts.Read(path.Dir(name), text)
		}
	}
	return texts
}

// CheckDescriptions is the `oracle descriptions` command. It fails if a stable
// declaration lacks a description, or if any repeats upstream's words. The alpha and
// beta ones that lack one are only listed.
func CheckDescriptions(dir string, out io.Writer) error {
	files, err := readTree(dir)
	if err != nil {
		return err
	}
	texts := readDescriptions(files)
	if len(texts) == 0 {
		return fmt.Errorf("%s holds no messages", dir)
	}
	var stable, unstable []string
	for _, key := range texts.Missing() {
		if key.IsStable() {
			stable = append(stable, key.String())
		} else {
			unstable = append(unstable, key.String())
		}
	}
	if list := listError("these alpha and beta declarations have no description yet", unstable); list != nil {
		fmt.Fprintln(out, list)
	}
	comments, err := upstreamComments()
	if err != nil {
		return err
	}
	copied := fmt.Sprintf("these descriptions share %d words in a row with a comment of Kubernetes", descriptions.RunLength)
	return errors.Join(
		listError("these stable declarations need a description", stable),
		listError(copied, texts.Copied(maps.Keys(comments))),
	)
}

// upstreamComments holds each comment of any release once.
func upstreamComments() (map[string]bool, error) {
	all := map[string]bool{}
	for _, version := range upstream.Versions() {
		files, err := upstream.Find(version)
		if err != nil {
			return nil, err
		}
		comments, err := source.Comments(files)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", version, err)
		}
		for _, comment := range comments {
			all[comment] = true
		}
	}
	return all, nil
}
