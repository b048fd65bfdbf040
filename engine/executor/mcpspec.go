package executor

import (
	"net/http"
	"slices"
	"strconv"
	"time"

	"github.com/skilldrill/skilldrill/internal/document"
	"github.com/skilldrill/skilldrill/skills"
)

// mcpSpec is a tool, of a server that is either the project's or declared inline.
type mcpSpec struct {
	tool, serverName string
	inline           *mcpServer
}

// mcpServer is how a server is reached.
type mcpServer struct {
	name          string
	identity      string // servers that agree on it are started as one
	vars, secrets []string
	command       *commandSpec // nil for a server at a url
	http          *httpSpec    // for a program it has no url, and serves only to reach a stub
	startTimeout  time.Duration
}

type writtenServer struct {
	writtenAccess
	Command      *document.Node `json:"command"`
	URL          *document.Node `json:"url"`
	Headers      *document.Node `json:"headers"`
	StartTimeout skills.Seconds `json:"start_timeout_seconds"`
}

// Remote reports whether the skill calls a server, which can have an outage, and which a stub can stand in for.
func (s *Spec) Remote() bool { return s.Kind == HTTP || s.Kind == MCP }

func (p *parser) mcp(node *document.Node) *mcpSpec {
	var written struct {
		Server *document.Node `json:"server"`
		Tool   string         `json:"tool"`
	}
	if !p.decode(node, &written) {
		return nil
	}
	spec := &mcpSpec{tool: written.Tool}
	var inline writtenServer
	switch {
	case written.Server == nil || written.Server.Kind == document.Null || written.Tool == "":
		p.problems.Addf(p.spec.At, "mcp needs a server and a tool")
	case written.Server.Kind != document.Map:
		p.decode(written.Server, &spec.serverName)
	case p.decode(written.Server, &inline):
		spec.inline = p.mcpServer("(inline)", written.Server, inline)
	}
	return spec
}

func (p *parser) mcpServer(name string, node *document.Node, written writtenServer) *mcpServer {
	server := &mcpServer{name: name, identity: string(node.JSON()), http: &httpSpec{method: http.MethodPost}, startTimeout: time.Duration(written.StartTimeout)}
	misplaced := func(owner string, keys ...string) {
		for _, key := range keys {
			if given := node.Get(key); given != nil {
				p.problems.Addf(given.At, "%s is for a server with a %s", key, owner)
			}
		}
	}
	switch {
	case (written.Command == nil) == (written.URL == nil):
		p.problems.Addf(node.At, "an MCP server needs either a command or a url")
	case written.Command != nil:
		misplaced("url", "headers")
		command := p.newCommand()
		command.program, command.args = p.argv(written.Command)
		// An undeclared scope is production, so only a declared one confines.
		command.access, command.confined = p.access(written.writtenAccess), command.confined && p.skill.Manifest.Scope != ""
		server.command = command
		server.identity += command.dir + strconv.FormatBool(command.confined)
	default:
		misplaced("command", "env", "read", "write", "network")
		p.mcpAddress(written, server.http)
	}
	server.vars = slices.Compact(slices.Sorted(slices.Values(p.spec.vars)))
	server.secrets = slices.Compact(slices.Sorted(slices.Values(p.spec.secrets)))
	return server
}

func (p *parser) mcpAddress(written writtenServer, spec *httpSpec) {
	spec.url = p.url(textNode(written.URL.Text, written.URL.At))
	p.headers(written.Headers, spec)
	if reads(spec.url.path, inputName) || reads(spec.url.query, inputName) ||
		slices.ContainsFunc(spec.headers, func(h header) bool { return reads(h.value, inputName) }) {
		p.problems.Addf(written.URL.At, "an MCP server is shared by all calls, so its url and headers cannot read input")
	}
}
