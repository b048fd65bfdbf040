// Package toolname knows the prefixes that agents put before the tools of an MCP server.
package toolname

import (
	"strings"

	"github.com/skilldrill/skilldrill/internal/lazy"
)

// StubServer is the name that a host knows the stubs' MCP server by.
const StubServer = "stubs"

// Claude Code and most SDKs end a prefix with two underscores, and Gemini CLI writes mcp_SERVER_. OpenCode and
// Copilot write only the server's name, which cannot be told from part of a tool's unless it is known.
var prefix = lazy.Regexp(`__$|^mcp_[^_]+_$|^` + StubServer + `[_-]$`)

// Prefixed reports whether an agent's name for a tool is the given one behind the prefix of a server.
func Prefixed(offered, name string) bool {
	before, ends := strings.CutSuffix(offered, name)
	return ends && prefix().MatchString(before)
}
