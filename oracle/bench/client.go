package bench

import (
	"fmt"

	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/runtime/serializer"
	"k8s.io/apimachinery/pkg/runtime/serializer/cbor"

	"kubewire/oracle/codec"
)

var codecs = serializer.NewCodecFactory(codec.Scheme, serializer.WithSerializer(cbor.NewSerializerInfo)).WithoutConversion()

var mediaTypes = map[codec.Format]string{
	codec.Protobuf: runtime.ContentTypeProtobuf,
	codec.JSON:     runtime.ContentTypeJSON,
	codec.YAML:     runtime.ContentTypeYAML,
	codec.CBOR:     runtime.ContentTypeCBOR,
}

// client holds the serializers that client-go's typed clients negotiate.
type client struct {
	info    runtime.SerializerInfo
	decoder runtime.Decoder
}

func newClient(format codec.Format) (client, error) {
	info, known := runtime.SerializerInfoForMediaType(codecs.SupportedMediaTypes(), mediaTypes[format])
	if !known {
		return client{}, fmt.Errorf("no client speaks the format %q", format)
	}
	return client{info, codecs.DecoderToVersion(info.Serializer, nil)}, nil
}

func (c client) encoder(version schema.GroupVersion) runtime.Encoder {
	return codecs.EncoderForVersion(c.info.Serializer, version)
}
