package serve

import (
	"bufio"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"log"
	"time"

	"kubewire/oracle/codec"
)

// RunBatches does the work of `convert` for a fuzzer, which would otherwise
// spend most of its time on JSON, base64 and waiting. See README.md.
func RunBatches(in io.Reader, out io.Writer) error {
	tuneRuntime()
	requests := bufio.NewReaderSize(in, 1<<16)
	var replies frames
	for {
		inputs, err := readBatch(requests)
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		// Nothing is written before the whole batch is read, so neither side blocks the other.
		replies = replies[:0]
		for _, input := range inputs {
			if len(input) == 0 {
				return errors.New("an input of a batch must start with the letter of its format")
			}
			watchdog := time.AfterFunc(requestLimit, func() {
				log.Fatalf("an input ran for over %v: %q", requestLimit, input)
			})
			replies.addConversion(input[0], input[1:])
			watchdog.Stop()
		}
		if _, err := out.Write(replies); err != nil {
			return err
		}
	}
}

func readBatch(in io.Reader) ([][]byte, error) {
	count, err := readNumber(in)
	if err != nil {
		return nil, err
	}
	inputs := make([][]byte, count)
	for i := range inputs {
		size, err := readNumber(in)
		if err == nil {
			inputs[i] = make([]byte, size)
			_, err = io.ReadFull(in, inputs[i])
		}
		if err != nil {
			return nil, fmt.Errorf("input %d of a batch: %v", i, err)
		}
	}
	return inputs, nil
}

func readNumber(in io.Reader) (number uint32, err error) {
	err = binary.Read(in, binary.LittleEndian, &number)
	return number, err
}

type frames []byte

var (
	batchFormats = map[byte]codec.Format{'p': codec.Protobuf, 'j': codec.JSON}
	batchOutputs = []codec.Format{codec.Protobuf, codec.JSON}
)

func (f *frames) add(mark byte, content []byte) {
	*f = binary.LittleEndian.AppendUint32(*f, uint32(1+len(content)))
	*f = append(append(*f, mark), content...)
}

func (f *frames) addConversion(letter byte, input []byte) {
	format, known := batchFormats[letter]
	if !known {
		log.Fatalf("no format has the letter %q", letter)
	}
	got, err := payloadRequest{Input: input, Format: format, Strict: format == codec.JSON}.decode(nil, nil)
	if err != nil {
		f.add('r', []byte(err.Error()))
		return
	}
	for _, strictError := range got.strictErrors {
		f.add('s', []byte(strictError))
	}
	got.object.GetObjectKind().SetGroupVersionKind(got.kind)
	encoded := encodeAsServed(got.object, got.kind, batchOutputs)
	for _, format := range batchOutputs {
		if output := encoded[format]; output.Error != "" {
			f.add('e', []byte(output.Error))
		} else {
			f.add('o', output.Bytes)
		}
	}
}
