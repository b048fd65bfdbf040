package executor

import (
	"cmp"
	"encoding/json"
	"time"

	"github.com/skilldrill/skilldrill/internal/document"
	"github.com/skilldrill/skilldrill/internal/problem"
	"github.com/skilldrill/skilldrill/skills"
)

// mcpSource is a server of the project file, whose tools are skills.
type mcpSource struct {
	*mcpServer
	writtenSource
	at      problem.Position
	written json.RawMessage
	listed  []json.RawMessage
}

type writtenSource struct {
	writtenServer
	Scope      skills.Scope            `json:"scope"`
	Tools      []string                `json:"tools"` // nil for all
	Prefix     string                  `json:"prefix"`
	TrustHints bool                    `json:"trust_hints"`
	Overrides  map[string]toolOverride `json:"overrides"`
}

type toolOverride struct {
	Scope       skills.Scope       `json:"scope"`
	RetryPolicy skills.RetryPolicy `json:"retry_policy"`
	Timeout     skills.Seconds     `json:"timeout_seconds"`
}

// declare fills in a tool's manifest from the project file.
func (s *mcpSource) declare(manifest *skills.Manifest, tool string) {
	override, hinted := s.Overrides[tool], toolOverride{}
	if hints := manifest.Annotations; s.TrustHints && hints != nil {
		if isTrue(hints.ReadOnly) {
			hinted.Scope = skills.ScopeReadOnly
		}
		if isTrue(hints.ReadOnly) || isTrue(hints.Idempotent) {
			hinted.RetryPolicy = skills.SafeRetry
		}
	}
	manifest.Digest += string(s.written)
	manifest.Scope = cmp.Or(override.Scope, hinted.Scope, s.Scope)
	manifest.Runtime.RetryPolicy = cmp.Or(override.RetryPolicy, hinted.RetryPolicy, skills.NoAutoRetry)
	manifest.Runtime.Timeout = time.Duration(override.Timeout)
	manifest.Executor = s.node(document.Field{Key: string(MCP), At: s.at, Value: s.node(
		document.Field{Key: "server", Value: textNode(s.name, s.at)}, document.Field{Key: "tool", Value: textNode(tool, s.at)})})
}

func (s *mcpSource) node(fields ...document.Field) *document.Node {
	return &document.Node{Kind: document.Map, At: s.at, Fields: fields}
}

func isTrue(hint *bool) bool { return hint != nil && *hint }
