package stub

import (
	"fmt"
	"net"
	"net/http"
	"net/url"
	"time"
)

// Server serves stubs on loopback. The model's base URL is URL with the path /v1.
type Server struct {
	URL *url.URL

	server *http.Server
}

// Start serves the stubs on a free port until Close, with no faults and no ledger.
func (s *Stubs) Start() (*Server, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, fmt.Errorf("stub server: %w", err)
	}
	started := &Server{URL: &url.URL{Scheme: "http", Host: listener.Addr().String()}}
	started.server = &http.Server{Handler: s, ReadHeaderTimeout: 10 * time.Second}
	go func() { _ = started.server.Serve(listener) }() // it ends only by Close
	return started, nil
}

// Close frees the port and drops every connection.
func (s *Server) Close() {
	_ = s.server.Close() // nothing is left to do about a listener that will not close
}
