package bench

import (
	"bytes"
	"errors"
	"fmt"
	"io"

	"k8s.io/apimachinery/pkg/runtime/serializer/streaming"
	"k8s.io/apimachinery/pkg/watch"
	restwatch "k8s.io/client-go/rest/watch"

	"kubewire/oracle/codec"
)

func newWatchClient(format codec.Format) (client, error) {
	client, err := newClient(format)
	if err == nil && client.info.StreamSerializer == nil {
		err = fmt.Errorf("there are no watches in the format %q", format)
	}
	return client, err
}

func (c client) readEvents(body []byte, receive func(watch.Event)) error {
	stream := c.info.StreamSerializer
	frames := stream.Framer.NewFrameReader(io.NopCloser(bytes.NewReader(body)))
	decoder := restwatch.NewDecoder(streaming.NewDecoder(frames, stream.Serializer), c.decoder)
	for {
		eventType, object, err := decoder.Decode()
		if err == io.EOF {
			return nil
		}
		if err != nil {
			return err
		}
		receive(watch.Event{Type: eventType, Object: object})
	}
}

func watchDecodeWorkload(input payload) (workload, error) {
	client, err := newWatchClient(input.format)
	if err != nil {
		return nil, err
	}
	return func() (any, error) { return nil, client.readEvents(input.data, func(watch.Event) {}) }, nil
}

func watchEncodeWorkload(input payload) (workload, error) {
	client, err := newWatchClient(input.format)
	if err != nil {
		return nil, err
	}
	var events []watch.Event
	if err := client.readEvents(input.data, func(event watch.Event) { events = append(events, event) }); err != nil {
		return nil, err
	}
	if len(events) == 0 {
		return nil, errors.New("the watch body holds no event")
	}
	kinds, _, err := codec.Scheme.ObjectKinds(events[0].Object)
	if err != nil {
		return nil, err
	}
	stream, objectEncoder := client.info.StreamSerializer, client.encoder(kinds[0].GroupVersion())
	// The buffer stands for a connection, so growing it is not part of the work.
	var body bytes.Buffer
	return func() (any, error) {
		body.Reset()
		encoder := restwatch.NewEncoder(streaming.NewEncoder(stream.Framer.NewFrameWriter(&body), stream.Serializer), objectEncoder)
		for i := range events {
			if err := encoder.Encode(&events[i]); err != nil {
				return nil, err
			}
		}
		return nil, nil
	}, nil
}
