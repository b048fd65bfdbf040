package stub

import (
	"fmt"
	"net"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/skilldrill/skilldrill/engine/executor"
	"github.com/skilldrill/skilldrill/faults/modelstub"
)

// Server serves stubs on loopback. The model's base URL is URL with the path /v1.
type Server struct {
	URL *url.URL

	stubs  *Stubs
	server *http.Server
	done   chan struct{}
}

// Start serves the stubs on a free port until Close.
func (s *Stubs) Start() (*Server, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, fmt.Errorf("stub server: %w", err)
	}
	started := &Server{URL: &url.URL{Scheme: "http", Host: listener.Addr().String()}, stubs: s, done: make(chan struct{})}
	started.server = &http.Server{Handler: http.HandlerFunc(started.serve), ReadHeaderTimeout: 10 * time.Second}
	go func() {
		defer close(started.done)
		_ = started.server.Serve(listener) // it ends only by Close
	}()
	return started, nil
}

// Close frees the port and drops every connection.
func (s *Server) Close() {
	_ = s.server.Close() // nothing is left to do about a listener that will not close
	<-s.done
}

func (s *Server) serve(w http.ResponseWriter, r *http.Request) {
	wanted := address{skill: r.Header.Get(executor.SkillHeader), method: r.Method, path: r.URL.Path}
	found := s.stubs.find(wanted)
	switch {
	case found != nil:
		asked, err := readRequest(w, r)
		if err != nil {
			refusal(http.StatusBadRequest, "the request cannot be read: %v", err).write(w)
			return
		}
		found.answer(asked).write(w)
	case wanted.skill == "" && s.stubs.HasModel() && strings.HasPrefix(wanted.path, modelPrefix):
		modelstub.Model(s.stubs.complete).ServeHTTP(w, r)
	default:
		refusal(http.StatusNotFound, "no stub is declared for %s", wanted).write(w)
	}
}
