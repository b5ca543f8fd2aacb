package bench

import (
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"kubewire/oracle/codec"
)

type payload struct {
	data   []byte
	format codec.Format
}

// workload is one run of the operation under measurement.
type workload func() (result any, err error)

// sample is a payload with its decoded value.
type sample struct {
	payload
	client client
	object runtime.Object
	kind   schema.GroupVersionKind
}

func newSample(input payload) (sample, error) {
	client, err := newClient(input.format)
	if err != nil {
		return sample{}, err
	}
	object, kind, err := client.decoder.Decode(input.data, nil, nil)
	if err != nil {
		return sample{}, err
	}
	return sample{input, client, object, *kind}, nil
}

// decoder decodes into a new value of the known type, as a typed client does.
// It does not hold on to the sample's object, which the collector would have to trace.
func (s sample) decoder() func() (runtime.Object, error) {
	decoder, data, kind := s.client.decoder, s.data, s.kind
	return func() (runtime.Object, error) {
		into, err := codec.Scheme.New(kind)
		if err != nil {
			return nil, err
		}
		object, _, err := decoder.Decode(data, nil, into)
		return object, err
	}
}

func decodeWorkload(input payload) (workload, error) {
	sample, err := newSample(input)
	if err != nil {
		return nil, err
	}
	decode := sample.decoder()
	return func() (any, error) { return decode() }, nil
}

func encodeWorkload(input payload) (workload, error) {
	sample, err := newSample(input)
	if err != nil {
		return nil, err
	}
	encoder := sample.client.encoder(sample.kind.GroupVersion())
	return func() (any, error) { return runtime.Encode(encoder, sample.object) }, nil
}

func toJSONWorkload(input payload) (workload, error) {
	sample, err := newSample(payload{input.data, codec.Protobuf})
	if err != nil {
		return nil, err
	}
	jsonClient, err := newClient(codec.JSON)
	if err != nil {
		return nil, err
	}
	decode, encoder := sample.decoder(), jsonClient.encoder(sample.kind.GroupVersion())
	return func() (any, error) {
		object, err := decode()
		if err != nil {
			return nil, err
		}
		return runtime.Encode(encoder, object)
	}, nil
}

func deepCopyWorkload(input payload) (workload, error) {
	sample, err := newSample(input)
	if err != nil {
		return nil, err
	}
	return func() (any, error) { return sample.object.DeepCopyObject(), nil }, nil
}
