package serve

import (
	"encoding/json"
	"fmt"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	kjson "sigs.k8s.io/json"

	"kubewire/oracle/codec"
	"kubewire/oracle/protocol"
)

type valueRequest struct {
	protocol.Request
	Input  []byte       `json:"input"`
	Format codec.Format `json:"format"`
}

type message interface {
	Marshal() ([]byte, error)
	Unmarshal([]byte) error
}

func convertTime(request valueRequest) (any, error) {
	return convertValue(request, &metav1.Time{}, &metav1.Time{})
}

func convertMicroTime(request valueRequest) (any, error) {
	return convertValue(request, &metav1.MicroTime{}, &metav1.MicroTime{})
}

func convertDuration(request valueRequest) (any, error) {
	return convertValue(request, &metav1.Duration{}, &metav1.Duration{})
}

// convertValue reads into value, and passes it through protobuf into served.
func convertValue(request valueRequest, value, served message) (any, error) {
	var err error
	switch request.Format {
	case codec.JSON:
		err = kjson.UnmarshalCaseSensitivePreserveInts(request.Input, value)
	case codec.Protobuf:
		err = value.Unmarshal(request.Input)
	default:
		return nil, fmt.Errorf("format must be json or protobuf, not %q", request.Format)
	}
	if err != nil {
		return nil, protocol.Refuse(err)
	}
	stored, err := value.Marshal()
	if err != nil {
		return nil, err
	}
	if err := served.Unmarshal(stored); err != nil {
		return nil, err
	}
	return map[string]any{"outputs": outputs{
		codec.Protobuf: newOutput(stored, nil),
		codec.JSON:     newOutput(json.Marshal(served)),
	}}, nil
}
