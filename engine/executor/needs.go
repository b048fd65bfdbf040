package executor

import "slices"

// ListingSecrets names the environment variables that List reads.
func (s *MCPServers) ListingSecrets() (names []string) {
	for _, source := range s.declared {
		if source.offersTools() {
			names = append(names, source.variables()...)
		}
	}
	return names
}

// SecretsOf names the environment variables that a real call reads, through an executor of any kind or nil.
func (s *MCPServers) SecretsOf(spec *Spec) []string {
	if spec == nil {
		return nil
	}
	names := slices.Concat(spec.secrets, spec.command.passedOn())
	if spec.mcp != nil {
		if server, err := s.serverOf(spec); err == nil { // Check reports an unknown server
			names = append(names, server.variables()...)
		}
	}
	return names
}

func (s *mcpSource) offersTools() bool { return s.Tools == nil || len(s.Tools) > 0 }

func (s *mcpServer) variables() []string { return slices.Concat(s.secrets, s.command.passedOn()) }

// passedOn names the variables that a program takes from this process as they are. It is safe on a nil spec.
func (c *commandSpec) passedOn() (names []string) {
	if c == nil {
		return nil
	}
	for _, declared := range c.access.variables {
		if declared.value == nil {
			names = append(names, declared.name)
		}
	}
	return names
}
