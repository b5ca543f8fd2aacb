package serve

import (
	"bytes"
	"io"

	"k8s.io/apimachinery/pkg/runtime"
	utilyaml "k8s.io/apimachinery/pkg/util/yaml"
	"sigs.k8s.io/yaml"

	"kubewire/oracle/protocol"
)

// How far kubectl looks to tell JSON from YAML.
const sniffBytes = 4096

type textRequest struct {
	protocol.Request
	Input []byte `json:"input"`
}

func jsonToYAML(request textRequest) (any, error) {
	data, err := yaml.JSONToYAML(request.Input)
	if err != nil {
		return nil, protocol.Refuse(err)
	}
	return newOutput(data, nil), nil
}

func splitYAMLDocuments(request textRequest) (any, error) {
	decoder := utilyaml.NewYAMLOrJSONDecoder(bytes.NewReader(request.Input), sniffBytes)
	documents := [][]byte{}
	for {
		var document runtime.RawExtension
		if err := decoder.Decode(&document); err == io.EOF {
			return map[string]any{"documents": documents}, nil
		} else if err != nil {
			return nil, protocol.Refuse(err)
		}
		if raw := bytes.TrimSpace(document.Raw); len(raw) > 0 && string(raw) != "null" {
			documents = append(documents, raw)
		}
	}
}
