// Package sse takes a stream of server-sent events apart.
package sse

import (
	"bytes"
	"net/http"
	"strings"
)

// ContentType is that of a stream.
const ContentType = "text/event-stream"

// Announced reports whether the header is that of a stream.
func Announced(header http.Header) bool {
	return strings.HasPrefix(strings.ToLower(header.Get("Content-Type")), ContentType)
}

// Event is one event as it was sent, with the blank line that ends it.
type Event []byte

// Split returns the whole events of a stream, and what follows the last of them.
func Split(stream []byte) (events []Event, rest []byte) {
	start, end := 0, 0
	for line := range bytes.Lines(stream) {
		if end += len(line); string(line) == "\n" || string(line) == "\r\n" {
			events, start = append(events, stream[start:end]), end
		}
	}
	return events, stream[start:]
}

// Data returns what the event carries, which is empty for a comment.
func (e Event) Data() (data []byte) {
	for line := range bytes.Lines(e) {
		if more, isData := bytes.CutPrefix(line, []byte("data:")); isData {
			data = append(data, more...)
		}
	}
	return bytes.TrimSpace(data)
}

// Half returns the event up to the middle of its data.
func (e Event) Half() []byte {
	return e[:len(bytes.TrimSpace(e))-len(e.Data())/2]
}
