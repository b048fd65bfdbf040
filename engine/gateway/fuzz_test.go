package gateway_test

import (
	"cmp"
	"reflect"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/skilldrill/skilldrill/engine/gateway"
)

func FuzzChatStream(f *testing.F)      { fuzzStream(f, chat) }
func FuzzResponsesStream(f *testing.F) { fuzzStream(f, responses) }
func FuzzMessagesStream(f *testing.F)  { fuzzStream(f, messages) }
func FuzzGeminiStream(f *testing.F)    { fuzzStream(f, gemini) }

// fuzzStream holds that a stream reaches the agent unchanged, and reads the same however the network cuts it up.
func fuzzStream(f *testing.F, w wire) {
	f.Add(stream(w.events...))
	f.Add(stream(w.events[0], strings.ReplaceAll(w.whole, "\n", "")))
	path := cmp.Or(w.streamPath, w.path)
	f.Fuzz(func(t *testing.T, events string) {
		whole, relayed, usable := gateway.RelayStream(path, strings.NewReader(events))
		if relayed != events {
			t.Fatalf("the agent got %q", relayed)
		}
		cut, _, usableCut := gateway.RelayStream(path, iotest.OneByteReader(strings.NewReader(events)))
		if usable != usableCut || !reflect.DeepEqual(whole, cut) {
			t.Fatalf("read whole it is %+v, and byte by byte %+v", whole, cut)
		}
	})
}
