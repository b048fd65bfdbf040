//go:build unix

package gateway_test

import (
	"context"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/skilldrill/skilldrill/engine/gateway"
)

// BenchmarkAddedTime sends a request of a coding host's size, in turn straight and through a new gateway.
// The wall time is a median, since a busy machine delays some requests by far more than they take. The CPU time is
// a mean, and covers starting and closing the gateway too.
func BenchmarkAddedTime(b *testing.B) {
	reply := answering(200, stream(messages.events...))
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		reply(w, r)
	}))
	defer server.Close()
	options := optionsFor(server.URL)
	options.Model = "other"
	request := `{"system":"` + strings.Repeat(`A skill.\n`, 7200) + `",` + messages.first[1:]
	timed := func(address string) time.Duration {
		started := time.Now()
		post(address+messages.path, request)
		return time.Since(started)
	}
	var added []time.Duration
	var addedCPU time.Duration
	for b.Loop() { // a gateway lasts one trial, so its first request is the usual one
		before := cpuTime()
		straight := timed(server.URL)
		between := cpuTime()
		g, _, err := gateway.Listen(context.Background(), options)
		if err != nil {
			b.Fatal(err)
		}
		added = append(added, timed(g.URL)-straight)
		if result := g.Close(); result.Err != nil || len(result.Conversation) != 1 {
			b.Fatal(result.Err)
		}
		addedCPU += cpuTime() - between - (between - before)
	}
	slices.Sort(added)
	b.ReportMetric(added[len(added)/2].Seconds()*1000, "added-ms/request")
	b.ReportMetric(addedCPU.Seconds()*1000/float64(b.N), "added-cpu-ms/request")
}

func cpuTime() time.Duration {
	var used syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &used) // it cannot fail for this process
	return time.Duration(used.Utime.Nano() + used.Stime.Nano())
}
