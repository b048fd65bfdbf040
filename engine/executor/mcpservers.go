package executor

import (
	"sync"

	"github.com/skilldrill/skilldrill/engine/failure"
	"github.com/skilldrill/skilldrill/internal/document"
	"github.com/skilldrill/skilldrill/internal/problem"
	"github.com/skilldrill/skilldrill/skills"
)

// MCPServers are a project's MCP servers, and those that its manifests declare inline. Each is started
// on first use, and shared until Close. The zero value declares none. It is safe for concurrent use.
type MCPServers struct {
	declared []*mcpSource
	programs Programs

	mu      sync.Mutex
	clients map[mcpClientKey]*mcpClient
	closed  bool
}

// A stub gets a session for each skill, since every request names its skill.
type mcpClientKey struct{ server, renewed, stub, skill string }

// ParseMCPServers reads a project file's mcp_servers, which may be nil. Paths are relative to that
// file. The servers are never nil, and hold those declarations that have no problems.
func ParseMCPServers(node *document.Node) (*MCPServers, problem.List) {
	servers := &MCPServers{}
	if node == nil || node.Kind == document.Null {
		return servers, nil
	}
	var problems problem.List
	if node.Kind != document.Map {
		problems.Addf(node.At, "mcp_servers must be a map of names to servers, not %s", node.Kind)
	}
	for _, field := range node.Fields {
		source := &mcpSource{at: field.At, written: field.Value.JSON()}
		p := parser{skill: &skills.Skill{Manifest: &skills.Manifest{Source: field.At}}, spec: &Spec{At: field.At}}
		if p.decode(field.Value, &source.writtenSource) {
			p.skill.Manifest.Scope = source.Scope
			source.mcpServer = p.mcpServer(field.Key, field.Value, source.writtenServer)
			source.identity = field.Key + source.identity
		}
		if problems = append(problems, p.problems...); len(p.problems) == 0 {
			servers.declared = append(servers.declared, source)
		}
	}
	return servers, problems
}

// Fresh returns the same declarations with no session, to be closed apart.
func (s *MCPServers) Fresh() *MCPServers {
	return &MCPServers{declared: s.declared}
}

// Check says whether an executor, of any kind or nil, names a server that is not declared.
func (s *MCPServers) Check(spec *Spec) error {
	if spec == nil || spec.mcp == nil {
		return nil
	}
	_, err := s.serverOf(spec)
	return err
}

func (s *MCPServers) serverOf(spec *Spec) (*mcpServer, error) {
	if spec.mcp.inline != nil {
		return spec.mcp.inline, nil
	}
	var names []string
	for _, source := range s.declared {
		if source.name == spec.mcp.serverName {
			return source.mcpServer, nil
		}
		names = append(names, source.name)
	}
	return nil, problem.New(spec.At, "%q is not under the project's mcp_servers%s", spec.mcp.serverName, problem.Suggest(spec.mcp.serverName, names))
}

func (s *MCPServers) clientFor(spec *Spec, env Environment) (*mcpClient, *failure.Failure) {
	server, err := s.serverOf(spec)
	if err != nil {
		return nil, failure.New(failure.Misconfigured, "%v", err)
	}
	return s.client(server, spec.skill, env)
}

func (s *MCPServers) client(server *mcpServer, user string, env Environment) (*mcpClient, *failure.Failure) {
	key := mcpClientKey{server: server.identity}
	for _, name := range server.variables() { // a client keeps the secrets that it started with
		key.renewed += env.Credentials.value(name)
	}
	if env.Stub != nil {
		key.stub, key.skill = env.Stub.Host, user
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.closed {
		return nil, failure.New(failure.Unreachable, "the MCP server %s has been stopped", server.name)
	}
	if known := s.clients[key]; known != nil {
		return known, nil
	}
	client, failed := server.client(user, env, &s.programs)
	if failed != nil {
		return nil, failed
	}
	if s.clients == nil {
		s.clients = map[mcpClientKey]*mcpClient{}
	}
	s.clients[key] = client
	return client, nil
}

// Close returns once every server and its children are gone. No server is started after it.
func (s *MCPServers) Close() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.closed = true
	var closing sync.WaitGroup
	for _, client := range s.clients {
		closing.Go(client.Close)
	}
	closing.Wait()
}
