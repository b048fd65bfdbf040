package gateway_test

import (
	"context"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/skilldrill/skilldrill/engine/gateway"
)

// BenchmarkAddedTime sends a request of a coding host's size, in turn straight and through the gateway.
func BenchmarkAddedTime(b *testing.B) {
	reply := answering(200, stream(messages.events...))
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		reply(w, r)
	}))
	defer server.Close()
	options := optionsFor(server.URL)
	options.Model = "other"
	request := `{"system":"` + strings.Repeat("A skill. ", 8000) + `",` + messages.first[1:]
	var straight, through time.Duration
	timed := func(address string) time.Duration {
		started := time.Now()
		post(address+messages.path, request)
		return time.Since(started)
	}
	for b.Loop() { // a gateway lasts one trial, so its first request is the usual one
		g, _, err := gateway.Listen(context.Background(), options)
		if err != nil {
			b.Fatal(err)
		}
		straight, through = straight+timed(server.URL), through+timed(g.URL)
		if result := g.Close(); result.Err != nil || len(result.Conversation) != 1 {
			b.Fatal(result.Err)
		}
	}
	b.ReportMetric((through-straight).Seconds()*1000/float64(b.N), "added-ms/request")
}
