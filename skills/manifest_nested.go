package skills

import (
	"cmp"
	"encoding/json"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/skilldrill/skilldrill/internal/document"
	"github.com/skilldrill/skilldrill/internal/phrase"
	"github.com/skilldrill/skilldrill/internal/problem"
	"github.com/skilldrill/skilldrill/internal/schema"
	"github.com/skilldrill/skilldrill/internal/textfile"
)

// nestedManifest is skilldrill's own spelling. The other spellings are translated into it.
type nestedManifest struct {
	Name            string         `json:"name"`
	Version         string         `json:"version"`
	Description     string         `json:"description"`
	Author          string         `json:"author"`
	Examples        []string       `json:"examples"`
	Triggers        triggers       `json:"triggers"`
	Priority        int            `json:"priority_level"`
	Internal        bool           `json:"internal"`
	Routing         Routing        `json:"routing"`
	InputSchema     *document.Node `json:"input_schema"`
	OutputSchema    *document.Node `json:"output_schema"`
	ValidationRules struct {
		Business []string `json:"business"`
	} `json:"validation_rules"`
	SideEffects []string `json:"side_effects"`
	Locks       []string `json:"resource_lock"`
	Requires    []string `json:"requires"`
	Auth        struct {
		Scope Scope `json:"scope"`
	} `json:"auth"`
	Runtime struct {
		Timeout     Seconds     `json:"timeout_seconds"`
		RetryPolicy RetryPolicy `json:"retry_policy"`
		MaxRetries  *retryCount `json:"max_retries"`
		RateLimit   struct {
			PerMinute float64 `json:"requests_per_minute"`
		} `json:"rate_limit"`
	} `json:"runtime"`
	Executor *document.Node `json:"executor"`
}

type triggers struct {
	Keywords []string         `json:"keywords"`
	Patterns []triggerPattern `json:"patterns"`
}

// readManifest reads any of the three spellings.
func (r *reading) readManifest(node *document.Node, dir string) {
	var skill *Skill
	switch {
	case !isMap(node.Get("executor")) && isSkillYAML(node):
		skill = r.skillYAML(node)
	case !isMap(node.Get("executor")) && isFlatManifest(node, dir):
		skill = r.flatManifest(node, dir)
	default:
		skill = r.nestedManifest(node)
	}
	skill.Dir = dir
	r.add(definition{Skill: skill, format: manifestFormat, content: digest(node.JSON())}, node)
}

// keepName keeps the skill of a manifest that cannot be parsed, so that its cases are not reported too.
func (r *reading) keepName(path string) {
	text, _ := textfile.Read(path) // an unreadable file names nothing
	if name := guessName(strings.Split(string(text), "\n")); name != "" {
		skill := &Skill{Listing: Listing{Name: name}, Source: problem.Position{Path: path, Line: 1}, Dir: filepath.Dir(path)}
		r.add(definition{Skill: skill, format: manifestFormat, incomplete: true}, nil)
	}
}

func (r *reading) nestedManifest(node *document.Node) *Skill {
	return r.strictManifest(node, withoutUnsupported(node))
}

// strictManifest reads the part of a node in which every key must be known.
func (r *reading) strictManifest(node, part *document.Node) *Skill {
	var written nestedManifest
	r.problems = append(r.problems, document.Decode(part, &written)...)
	for _, declared := range []*document.Node{written.InputSchema, written.OutputSchema} {
		if declared != nil {
			r.problems = append(r.problems, schema.Misspelt(declared)...)
		}
	}
	skill := r.manifestSkill(node, written)
	if skill.Version != "" && parseVersion(skill.Version) == nil {
		r.problems.Addf(node.Get("version").At, "version %q is not a semantic version, such as 1.2.0", skill.Version)
	}
	if executor := skill.Manifest.Executor; executor != nil && executor.Kind != document.Map {
		r.problems.Addf(executor.At, "executor must be a map, not %s", executor.Kind)
	}
	return skill
}

func (r *reading) manifestSkill(node *document.Node, written nestedManifest) *Skill {
	manifest := &Manifest{
		Source:        node.At,
		Author:        written.Author,
		BusinessRules: written.ValidationRules.Business,
		SideEffects:   slices.DeleteFunc(written.SideEffects, meansNone),
		Locks:         written.Locks,
		Requires:      written.Requires,
		Unsupported:   r.unsupported(node),
		Digest:        digest(node.JSON()),
		Scope:         written.Auth.Scope,
		Executor:      given(written.Executor),
		Runtime: Runtime{
			Timeout:     time.Duration(written.Runtime.Timeout),
			RetryPolicy: cmp.Or(written.Runtime.RetryPolicy, NoAutoRetry),
			MaxRetries:  (*int)(written.Runtime.MaxRetries),
			PerMinute:   written.Runtime.RateLimit.PerMinute,
		},
	}
	if manifest.Runtime.PerMinute < 0 {
		r.problems.Addf(node.Get("runtime").At, "requests_per_minute cannot be negative")
	}
	if rules := node.Get("validation_rules").Get("business"); rules != nil {
		for _, rule := range rules.Items {
			manifest.ruleLines = append(manifest.ruleLines, rule.At)
		}
	}
	for _, pattern := range written.Triggers.Patterns {
		if pattern.compiled != nil {
			manifest.Patterns = append(manifest.Patterns, pattern.compiled)
		}
	}
	skill := &Skill{Source: node.At, Author: phrase.OneLine(written.Author), Manifest: manifest, Listing: Listing{
		Name:        strings.TrimSpace(written.Name),
		Version:     strings.TrimSpace(written.Version),
		Description: phrase.OneLine(written.Description),
		Examples:    phrases(written.Examples),
		Keywords:    phrases(written.Triggers.Keywords),
		Priority:    written.Priority,
		Hidden:      written.Internal,
		Routing:     written.Routing.plain(),
	}}
	if slices.Contains(written.Routing.VisibleIf, "false") {
		r.warnings.Addf(node.Get("routing").At, "visible_if: false also hides every workflow that uses %s; "+
			"for a skill that is only a step, write `internal: true` in its place", skill.Name)
	}
	for _, weight := range written.Routing.Weights {
		weight.Check(&r.problems)
	}
	skill.InputSchema, manifest.Input = r.compileSchema(given(written.InputSchema), "input_schema")
	manifest.OutputSchema, manifest.Output = r.compileSchema(given(written.OutputSchema), "output_schema")
	return skill
}

func (r *reading) compileSchema(node *document.Node, key string) (json.RawMessage, *schema.Schema) {
	raw := r.rawSchema(node, key)
	if raw == nil {
		return nil, nil
	}
	compiled, problems := schema.CompileNode(node, key)
	r.problems = append(r.problems, problems...)
	return raw, compiled
}

// meansNone recognises "side_effects: none", which would otherwise be an effect called "none".
func meansNone(effect string) bool {
	return strings.EqualFold(effect, "none") || strings.EqualFold(effect, "false")
}
