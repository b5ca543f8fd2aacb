package serve

import (
	"fmt"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"kubewire/oracle/codec"
	"kubewire/oracle/protocol"
)

type payloadRequest struct {
	protocol.Request
	Input   []byte         `json:"input"`
	Format  codec.Format   `json:"format"`
	Strict  bool           `json:"strict"`
	Outputs []codec.Format `json:"outputs"`
}

type convertRequest struct {
	payloadRequest
	kindName
	Normalize bool `json:"normalize"`
}

type convertReply struct {
	kindName
	StrictErrors []string `json:"strictErrors"`
	Outputs      outputs  `json:"outputs"`
	Normalized   []string `json:"normalized,omitempty"`
}

func convert(request convertRequest) (any, error) {
	var target *schema.GroupVersionKind
	var into runtime.Object
	if request.kindName != (kindName{}) {
		target = new(request.groupVersionKind())
		var err error
		if into, err = codec.Scheme.New(*target); err != nil {
			return nil, err
		}
	}
	got, err := request.decode(target, into)
	if err != nil {
		return nil, err
	}
	if target != nil && got.kind != *target {
		return nil, protocol.Refuse(fmt.Errorf("expected %v, found %v", nameOf(*target), nameOf(got.kind)))
	}
	// The payload may have left its apiVersion and kind to the target.
	got.object.GetObjectKind().SetGroupVersionKind(got.kind)
	var normalized []string
	if request.Normalize {
		normalized = normalize(got.object)
	}
	return convertReply{nameOf(got.kind), got.strictErrors, encodeAsServed(got.object, got.kind, request.Outputs), normalized}, nil
}

func convertUnstructured(request payloadRequest) (any, error) {
	got, err := request.decode(nil, &unstructured.Unstructured{})
	if err != nil {
		return nil, err
	}
	encoded := outputs{}
	for _, format := range request.Outputs {
		encoded[format] = newOutput(format.Encode(got.object))
	}
	return convertReply{nameOf(got.kind), got.strictErrors, encoded, nil}, nil
}

type decoded struct {
	object       runtime.Object
	kind         schema.GroupVersionKind
	strictErrors []string
}

func (r payloadRequest) decode(defaults *schema.GroupVersionKind, into runtime.Object) (decoded, error) {
	decoder, err := r.Format.Decoder(r.Strict)
	if err != nil {
		return decoded{}, err
	}
	object, kind, err := decoder.Decode(r.Input, defaults, into)
	strictErrors := []string{}
	if strict, isStrict := runtime.AsStrictDecodingError(err); isStrict && object != nil {
		for _, each := range strict.Errors() {
			strictErrors = append(strictErrors, each.Error())
		}
	} else if err != nil {
		return decoded{}, protocol.Refuse(err)
	}
	return decoded{object, *kind, strictErrors}, nil
}
