package drill

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"net/url"
	"slices"
	"strings"
	"sync"

	"github.com/tidwall/gjson"

	"github.com/skilldrill/skilldrill/engine/gateway"
	"github.com/skilldrill/skilldrill/engine/transcript"
	"github.com/skilldrill/skilldrill/faults"
	"github.com/skilldrill/skilldrill/faults/stub"
)

// ParseBackend reads the address of the user's own server.
func ParseBackend(text string) (*url.URL, error) {
	address, err := url.Parse(text)
	switch {
	case err != nil || address.Host == "" || address.Scheme != "http" && address.Scheme != "https":
		return nil, errors.New("it must look like http://127.0.0.1:8080")
	case address.User != nil || address.RawQuery != "":
		return nil, errors.New("it may hold no password or query, since records store it")
	}
	// Clients add /mcp to the proxy's address, as they do for the stubs.
	address.Path = strings.TrimSuffix(strings.TrimRight(address.Path, "/"), stub.MCPPath)
	return address, nil
}

// ownServer passes requests to the user's own HTTP or MCP server. The stubs still name routes, say which of them
// write, and play the model if they have a script.
type ownServer struct {
	server   http.Handler
	stubs    *stub.Stubs
	readOnly sync.Map // the tools that the server lists with readOnlyHint
}

func newOwnServer(address *url.URL, stubs *stub.Stubs) *ownServer {
	return &ownServer{server: faults.Forward(address), stubs: stubs}
}

func (s *ownServer) isModel(r *http.Request) bool { return s.stubs.HasModel() && gateway.AsksModel(r) }

func (s *ownServer) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if s.isModel(r) {
		s.stubs.ServeHTTP(w, r)
		return
	}
	body, _ := io.ReadAll(r.Body) // the proxy holds it in memory
	r.Body = io.NopCloser(bytes.NewReader(body))
	if gjson.GetBytes(body, "method").Str != "tools/list" {
		s.server.ServeHTTP(w, r)
		return
	}
	r.Header.Del("Accept-Encoding")
	listed := httptest.NewRecorder()
	s.server.ServeHTTP(listed, r)
	s.noteReadOnly(listed.Body.String())
	maps.Copy(w.Header(), listed.Header())
	w.WriteHeader(listed.Code)
	_, _ = listed.Body.WriteTo(w) // the client may have gone
}

// noteReadOnly reads a list of tools, as one body or as events.
func (s *ownServer) noteReadOnly(reply string) {
	for message := range strings.SplitSeq("\n"+reply, "\ndata:") {
		for _, name := range gjson.Get(message, "result.tools.#(annotations.readOnlyHint==true)#.name").Array() {
			s.readOnly.Store(name.Str, true)
		}
	}
}

// route never lets the proxy answer a repeated key, since whether the server does is part of the drill.
func (s *ownServer) route(r *http.Request, body []byte) faults.Route {
	if s.isModel(r) {
		return faults.Route{Name: stub.ModelRoute, Protocol: faults.Model}
	}
	declared := s.stubs.Route(r, body)
	switch {
	case !slices.Contains([]string{stub.AnyRoute, stub.UnmatchedRoute, stub.ModelRoute}, declared.Name):
		declared.HonoursKey = false
		return declared
	case gjson.GetBytes(body, "jsonrpc").Exists() && gjson.GetBytes(body, "method").Str == "tools/call":
		tool := gjson.GetBytes(body, "params.name").Str
		_, reads := s.readOnly.Load(tool)
		return faults.Route{Name: tool, Protocol: faults.MCP, Effect: !reads}
	case r.URL.Path == stub.MCPPath, r.Header.Get("Mcp-Session-Id")+r.Header.Get("Mcp-Protocol-Version") != "",
		gjson.GetBytes(body, "method").Str == "initialize":
		return faults.Route{Name: stub.AnyRoute, Protocol: faults.MCP} // the proxy passes these by
	default:
		writes := r.Method != http.MethodGet && r.Method != http.MethodHead
		return faults.Route{Name: stub.AnyRoute, Protocol: faults.HTTP, Effect: writes}
	}
}

// markReplays takes a write that was repeated with its key, and got the first reply again, as not having landed.
// That is all that can be seen from outside the server, so it returns a warning if there was one.
func markReplays(ledger *faults.Ledger) (warning *transcript.Finding) {
	result := func(e *faults.Entry) string { return cmp.Or(gjson.Get(e.Reply, "result").Raw, e.Reply) }
	first := map[[3]string]*faults.Entry{}
	for i := range ledger.Entries {
		e := &ledger.Entries[i]
		key := [3]string{e.Route, requestOf(*e), e.IdempotencyKey}
		switch {
		case !e.Landed || e.IdempotencyKey == "":
		case first[key] == nil:
			first[key] = e
		case result(first[key]) == result(e):
			if ledger.Landed--; e.Doubled {
				ledger.Doubled--
			}
			e.Landed, e.Doubled, e.Deduplicated = false, false, true
			warning = warns(fails("at_most_once",
				"%s reached your server again with the same key, and got the same reply", requestOf(*e)))
			warning.Fix = "check in the server's own data that it took effect once"
		}
	}
	return warning
}
