package gateway_test

import (
	"bytes"
	"cmp"
	"encoding/json"
	"io"
	"net/http"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/skilldrill/skilldrill/engine/gateway"
)

func FuzzChatStream(f *testing.F)      { fuzzStream(f, chat) }
func FuzzResponsesStream(f *testing.F) { fuzzStream(f, responses) }
func FuzzMessagesStream(f *testing.F)  { fuzzStream(f, messages) }
func FuzzGeminiStream(f *testing.F)    { fuzzStream(f, gemini) }

// fuzzStream holds that a stream reads the same however the network cuts it up.
func fuzzStream(f *testing.F, w wire) {
	f.Add(stream(w.events...), w.second)
	f.Add(stream(w.events[0], strings.ReplaceAll(w.whole, "\n", "")), w.first)
	f.Fuzz(func(t *testing.T, events, request string) {
		whole := conversationOf(t, w, request, strings.NewReader(events))
		if cut := conversationOf(t, w, request, iotest.OneByteReader(strings.NewReader(events))); !bytes.Equal(whole, cut) {
			t.Fatalf("read whole it is %s, and byte by byte %s", whole, cut)
		}
	})
}

func conversationOf(t *testing.T, w wire, request string, events io.Reader) []byte {
	options := optionsFor("http://127.0.0.1")
	options.Client = &http.Client{Transport: streaming{events}}
	g, _, err := gateway.Listen(t.Context(), options)
	if err != nil {
		t.Fatal(err)
	}
	post(g.URL+cmp.Or(w.streamPath, w.path), request)
	recorded, err := json.Marshal(g.Close().Conversation)
	if err != nil {
		t.Fatalf("the conversation cannot be recorded: %v", err)
	}
	return recorded
}

// streaming answers with a stream, and opens no connection.
type streaming struct{ events io.Reader }

func (s streaming) RoundTrip(r *http.Request) (*http.Response, error) {
	header := http.Header{"Content-Type": {"text/event-stream"}}
	return &http.Response{StatusCode: http.StatusOK, Header: header, Body: io.NopCloser(s.events), Request: r}, nil
}
