package skills

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"time"

	"github.com/skilldrill/skilldrill/internal/document"
	"github.com/skilldrill/skilldrill/internal/problem"
	"github.com/skilldrill/skilldrill/internal/schema"
)

// Manifest is the part of a skill's definition that routing does not need.
type Manifest struct {
	Source problem.Position
	Author string
	// OutputSchema is compact, with keys in file order.
	OutputSchema json.RawMessage
	// Input and Output are the compiled schemas. They are nil if undeclared, and for a tool read from a file.
	Input, Output *schema.Schema
	BusinessRules []string // as written; NewContract compiles them
	ruleLines     []problem.Position
	SideEffects   []string
	Locks         []string // resources that no two tasks may use at once
	Requires      []string // skills that must have run before this one
	Digest        string   // of the whole definition
	Scope         Scope    // empty if undeclared, which does not mean harmless
	Runtime       Runtime
	Patterns      []*regexp.Regexp // triggers.patterns
	Executor      *document.Node   // of a nested manifest, as written
	Script        *Script          // of a flat manifest or a skill.yaml
	OwnTest       *OwnTest         // set when it stands for one of a package's tests, and not for the skill
	Annotations   *Annotations     // of an MCP tool
	Live          bool             // it was listed by a running server, so no file holds it
	Unsupported   string           // why it cannot be executed, if it has a key of another runtime's that would change what it does
	unenforceable problem.List     // the schemas of a live tool that do not compile
}

// Runtime bounds the attempts at a skill.
type Runtime struct {
	Timeout     time.Duration // zero if undeclared
	RetryPolicy RetryPolicy
	MaxRetries  *int    // nil if undeclared
	PerMinute   float64 // the backend's rate limit; zero if undeclared
}

// Script is a program in the skill's folder that carries it out.
type Script struct {
	Language        string `json:"language"`
	Entry           string `json:"entry"` // relative to the manifest
	AllowNetwork    bool   `json:"allow_network"`
	AllowFilesystem bool   `json:"allow_filesystem"`
	// Folders are those that allow_filesystem lists, when it is not true or false.
	Folders []string `json:"-"`
}

// OwnTest is a test that comes with a skill. Paths start at the skill's folder.
type OwnTest struct {
	File          string
	Start         string   // the function or flag that starts a self-test; empty for a file of tests
	Read, Folders []string // what the skill itself may read, and read and write
}

// Annotations are an MCP server's hints about a tool. A hint that was not given is nil.
type Annotations struct {
	Title       string `json:"title,omitempty"`
	ReadOnly    *bool  `json:"readOnlyHint,omitempty"`
	Idempotent  *bool  `json:"idempotentHint,omitempty"`
	Destructive *bool  `json:"destructiveHint,omitempty"`
	OpenWorld   *bool  `json:"openWorldHint,omitempty"`
}

// Scope is what a skill may touch.
type Scope string

// The scopes, from the most confined to the least.
const (
	ScopeReadOnly   Scope = "read_only"
	ScopeSandbox    Scope = "sandbox"
	ScopeWrite      Scope = "write"
	ScopeProduction Scope = "production"
)

// UnmarshalText accepts the name of a scope.
func (s *Scope) UnmarshalText(text []byte) error {
	return choose(s, string(text), ScopeReadOnly, ScopeSandbox, ScopeWrite, ScopeProduction)
}

// RetryPolicy says whether an attempt may be repeated without a person's word.
type RetryPolicy string

// The retry policies. NoAutoRetry is the default.
const (
	NoAutoRetry RetryPolicy = "no_auto_retry"
	SafeRetry   RetryPolicy = "safe_retry"
)

// UnmarshalText accepts the name of a retry policy.
func (p *RetryPolicy) UnmarshalText(text []byte) error {
	return choose(p, string(text), NoAutoRetry, SafeRetry)
}

func choose[T ~string](out *T, written string, choices ...T) error {
	if slices.Contains(choices, T(written)) {
		*out = T(written)
		return nil
	}
	return fmt.Errorf("unknown value %q%s", written, problem.Suggest(T(written), choices))
}
