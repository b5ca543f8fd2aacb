package codec

import (
	"fmt"

	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/serializer/cbor"
	"k8s.io/apimachinery/pkg/runtime/serializer/json"
	"k8s.io/apimachinery/pkg/runtime/serializer/protobuf"
)

// Format names a wire format in requests and replies.
type Format string

const (
	Protobuf Format = "protobuf"
	JSON     Format = "json"
	YAML     Format = "yaml"
	CBOR     Format = "cbor"
)

var (
	lenientSerializers = newSerializers(false)
	strictSerializers  = newSerializers(true)
)

func newSerializers(strict bool) map[Format]runtime.Serializer {
	text := func(options json.SerializerOptions) runtime.Serializer {
		options.Strict = strict
		return json.NewSerializerWithOptions(json.DefaultMetaFactory, Scheme, Scheme, options)
	}
	return map[Format]runtime.Serializer{
		Protobuf: protobuf.NewSerializer(Scheme, Scheme),
		JSON:     text(json.SerializerOptions{}),
		YAML:     text(json.SerializerOptions{Yaml: true}),
		CBOR:     cbor.NewSerializer(Scheme, Scheme, cbor.Strict(strict)),
	}
}

// UnmarshalText admits only the formats above, so that a Format in a request
// always has a serializer.
func (f *Format) UnmarshalText(text []byte) error {
	*f = Format(text)
	_, err := f.Decoder(false)
	return err
}

// Decoder returns the format's decoder. Protobuf has no strict mode.
func (f Format) Decoder(strict bool) (runtime.Decoder, error) {
	serializers := lenientSerializers
	if strict {
		serializers = strictSerializers
	}
	if serializer, known := serializers[f]; known {
		return serializer, nil
	}
	return nil, fmt.Errorf("unknown format %q", f)
}

// Encode writes the object as it is. CBOR comes out with sorted keys.
func (f Format) Encode(object runtime.Object) ([]byte, error) {
	return runtime.Encode(lenientSerializers[f], object)
}
