package descriptions

import (
	"fmt"
	"iter"
	"strings"
	"unicode"
)

// RunLength is the number of words in a row that count as copied.
const RunLength = 8

// Copied lists each description that shares a run of words with one of the comments,
// and the first such run. Case and punctuation make no difference.
func (texts Texts) Copied(comments iter.Seq[string]) (found []string) {
	isShared := map[string]bool{}
	for _, lines := range texts {
		for run := range runs(strings.Join(lines, " ")) {
			isShared[run] = false
		}
	}
	for comment := range comments {
		for run := range runs(comment) {
			if _, isOurs := isShared[run]; isOurs {
				isShared[run] = true
			}
		}
	}
	for _, key := range texts.keys() {
		for run := range runs(strings.Join(texts[key], " ")) {
			if isShared[run] {
				found = append(found, fmt.Sprintf("%s: %q", key, run))
				break
			}
		}
	}
	return found
}

func runs(text string) iter.Seq[string] {
	words := strings.Fields(strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsSpace(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, text))
	return func(yield func(string) bool) {
		for start := 0; start+RunLength <= len(words); start++ {
			if !yield(strings.Join(words[start:start+RunLength], " ")) {
				return
			}
		}
	}
}
