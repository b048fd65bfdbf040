package drill

import (
	"context"
	"encoding/json"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"slices"
	"time"

	"github.com/skilldrill/skilldrill/faults"
	"github.com/skilldrill/skilldrill/faults/stub"
)

// Service is stubs behind faults, for programs that the user starts.
type Service struct {
	Stubs   *stub.Stubs
	Backend *url.URL       // the user's own server, which answers in place of the stubs; or nil
	Address string         // empty for a free port on loopback
	Faults  []faults.Fault // ahead of those that the stubs declare
	Seed    uint64
}

// Serve answers until the context ends, and returns the ledger. Meanwhile the ledger has a port of
// its own, always on loopback, so that reading it meets no fault and leaves no entry.
func (s Service) Serve(ctx context.Context, listening func(stubURL, ledgerURL string)) (faults.Ledger, error) {
	options := faults.Options{
		Backend: s.Stubs, Route: s.Stubs.Route, Seed: s.Seed, Address: s.Address,
		Faults: slices.Concat(s.Faults, s.Stubs.Faults()),
	}
	if s.Backend != nil {
		own := newOwnServer(s.Backend, s.Stubs)
		options.Backend, options.Route = own, own.route
	}
	proxy, err := faults.Listen(options)
	if err != nil {
		return faults.Ledger{}, err
	}
	defer proxy.Close()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return faults.Ledger{}, fmt.Errorf("the ledger's port: %w", err)
	}
	show := func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		_ = json.NewEncoder(w).Encode(proxy.Ledger().ByMeaning()) // the reader may have gone
	}
	server := &http.Server{ReadHeaderTimeout: 10 * time.Second, Handler: http.HandlerFunc(show)}
	defer context.AfterFunc(ctx, func() { server.Close() })()
	listening(proxy.URL.String(), "http://"+listener.Addr().String())
	if err := server.Serve(listener); ctx.Err() == nil {
		return proxy.Ledger().ByMeaning(), fmt.Errorf("the ledger's port: %w", err)
	}
	return proxy.Ledger().ByMeaning(), nil
}
