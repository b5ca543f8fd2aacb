package serve

import (
	"kubewire/oracle/codec"
	"kubewire/oracle/protocol"
	"kubewire/oracle/random"
)

type randomRequest struct {
	protocol.Request
	kindName
	Seed    uint64         `json:"seed"`
	Outputs []codec.Format `json:"outputs"`
}

type randomReply struct {
	DirectJSON output  `json:"directJson"`
	Outputs    outputs `json:"outputs"`
}

func makeRandom(request randomRequest) (any, error) {
	kind := request.groupVersionKind()
	object, err := codec.Scheme.New(kind)
	if err != nil {
		return nil, err
	}
	random.Fill(object, request.Seed)
	object.GetObjectKind().SetGroupVersionKind(kind)
	direct := newOutput(codec.JSON.Encode(object))
	return randomReply{direct, encodeAsServed(object, kind, request.Outputs)}, nil
}
