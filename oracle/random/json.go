package random

import (
	"bytes"
	"encoding/json"

	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
)

// Raw JSON keeps key order and number spelling, which no Go value would produce.
var verbatimJSON = []string{`{"b":1,"a":2}`, `{"n":[1.0,1e3,-0,1E+2]}`, `{"s":"\u00E9\u0041"}`, `{"f:a":{".":{}}}`}

func (f *filler) rawJSON() []byte {
	if f.mayBreakEncoders && f.oneIn(8) {
		// Go's YAML parser knows neither of these escapes.
		return []byte(`{"s":"\/\ud83d\ude00"}`)
	}
	if f.oneIn(8) {
		return []byte(pick(f, verbatimJSON...))
	}
	var value any = f.jsonObject(2)
	if f.oneIn(4) {
		value = f.jsonValue(2)
	}
	if value == nil {
		return nil
	}
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	// Protobuf keeps spaces and bare <, > and &; JSON output does not.
	encoder.SetEscapeHTML(!f.oneIn(4))
	if f.oneIn(8) {
		encoder.SetIndent("", " ")
	}
	utilruntime.Must(encoder.Encode(value))
	return bytes.TrimSpace(text.Bytes())
}

func (f *filler) jsonValue(levels int) any {
	f.budget--
	switch choice := f.IntN(8); {
	case choice == 0:
		return nil
	case choice == 1:
		return f.oneIn(2)
	case choice == 2:
		return f.integer(64)
	case choice == 3:
		return f.float()
	case choice == 4 && levels > 0:
		elements := make([]any, f.length())
		for i := range elements {
			elements[i] = f.jsonValue(levels - 1)
		}
		return elements
	case choice == 5 && levels > 0:
		return f.jsonObject(levels)
	default:
		return f.text()
	}
}

func (f *filler) jsonObject(levels int) map[string]any {
	members := map[string]any{}
	for range f.length() {
		members[f.text()] = f.jsonValue(levels - 1)
	}
	return members
}
