package gateway

import (
	"io"
	"net/http/httptest"

	"github.com/skilldrill/skilldrill/engine/transcript"
	"github.com/skilldrill/skilldrill/internal/secret"
)

// RelayStream reads a stream in the format of a path with no socket, so that fuzzing is quick.
func RelayStream(path string, events io.Reader) (turn transcript.Turn, relayed string, usable bool) {
	out := httptest.NewRecorder()
	c := &call{Gateway: &Gateway{}, w: out, format: formatOf(path), reply: &reply{}}
	err := c.relayEvents(events, &secret.Masker{})
	return c.reply.Turn, out.Body.String(), err == nil && c.reply.unusable() == nil
}
