package serve

import (
	"sync"

	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"kubewire/oracle/codec"
)

// output is one encoding of a value, or the reason that Go cannot write it.
type output struct {
	Bytes []byte `json:"bytes,omitzero"`
	Error string `json:"error,omitempty"`
}

type outputs map[codec.Format]output

func newOutput(data []byte, err error) output {
	if err != nil {
		return output{Error: err.Error()}
	}
	if data == nil {
		// An empty message is still an output.
		data = []byte{}
	}
	return output{Bytes: data}
}

// encodeAsServed writes protobuf straight from the object, and the other
// formats as an apiserver would.
func encodeAsServed(object runtime.Object, kind schema.GroupVersionKind, formats []codec.Format) outputs {
	asServed := sync.OnceValues(func() (runtime.Object, error) { return codec.AsServed(object, kind) })
	encoded := outputs{}
	for _, format := range formats {
		if format == codec.Protobuf {
			encoded[format] = newOutput(format.Encode(object))
		} else if served, err := asServed(); err != nil {
			encoded[format] = newOutput(nil, err)
		} else {
			encoded[format] = newOutput(format.Encode(served))
		}
	}
	return encoded
}
