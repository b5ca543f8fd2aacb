// Package protocol is the line protocol that `oracle serve` and `oracle bench`
// share: one JSON request a line in, one JSON reply a line out.
package protocol

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"time"
)

// Request is embedded in the request of every operation.
type Request struct {
	Op string `json:"op"`
}

// Handler answers one request line. An error means that the request itself is
// wrong, unless it comes from Refuse.
type Handler func(line []byte) (reply any, err error)

// Handle makes a Handler from a function over a typed request.
func Handle[R any](answer func(R) (any, error)) Handler {
	return func(line []byte) (any, error) {
		var request R
		decoder := json.NewDecoder(bytes.NewReader(line))
		// A misspelt option would otherwise quietly weaken a test.
		decoder.DisallowUnknownFields()
		if err := decoder.Decode(&request); err != nil {
			return nil, err
		}
		return answer(request)
	}
}

type refusal struct{ error }

// Refuse marks err as Kubernetes' verdict on the input.
func Refuse(err error) error {
	return refusal{err}
}

type refusedReply struct {
	Refused string `json:"refused"`
}

type errorReply struct {
	Error   string `json:"error"`
	Panic   bool   `json:"panic,omitempty"`
	Timeout bool   `json:"timeout,omitempty"`
}

// Serve answers requests until the input ends. A request that outlasts the
// limit ends it with an error, since a goroutine cannot be stopped.
func Serve(in io.Reader, out io.Writer, limit time.Duration, handlers map[string]Handler) error {
	requests := bufio.NewReaderSize(in, 1<<16)
	replies := json.NewEncoder(out)
	// One goroutine for all requests, since a new one would have to grow its stack again.
	lines, answered := make(chan []byte), make(chan any, 1)
	defer close(lines)
	go func() {
		for line := range lines {
			answered <- answer(line, handlers)
		}
	}()
	for {
		line, readErr := requests.ReadBytes('\n')
		if len(bytes.TrimSpace(line)) > 0 {
			lines <- line
			select {
			case reply := <-answered:
				if err := replies.Encode(reply); err != nil {
					return err
				}
			case <-time.After(limit):
				err := fmt.Errorf("request ran for over %v: %.300s", limit, bytes.TrimSpace(line))
				return errors.Join(err, replies.Encode(errorReply{Error: err.Error(), Timeout: true}))
			}
		}
		if readErr == io.EOF {
			return nil
		}
		if readErr != nil {
			return readErr
		}
	}
}

func answer(line []byte, handlers map[string]Handler) (reply any) {
	defer func() {
		if cause := recover(); cause != nil {
			reply = errorReply{Error: fmt.Sprint("panic: ", cause), Panic: true}
		}
	}()
	var request Request
	if err := json.Unmarshal(line, &request); err != nil {
		return errorReply{Error: err.Error()}
	}
	handler, known := handlers[request.Op]
	if !known {
		return errorReply{Error: fmt.Sprintf("unknown op %q", request.Op)}
	}
	reply, err := handler(line)
	switch {
	case errors.As(err, new(refusal)):
		return refusedReply{err.Error()}
	case err != nil:
		return errorReply{Error: err.Error()}
	}
	return reply
}
