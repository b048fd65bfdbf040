package skills

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/skilldrill/skilldrill/internal/document"
	"github.com/skilldrill/skilldrill/internal/phrase"
	"github.com/skilldrill/skilldrill/internal/problem"
	"github.com/skilldrill/skilldrill/skills/hosts"
)

// switchesOf finds the settings, other than disable-model-invocation, that keep a skill out of some host's list.
func (r *reading) switchesOf(front *document.Node, dir string) (switches []hosts.Switch) {
	if limitsPaths(front.Get("paths")) {
		switches = append(switches, hosts.Paths)
	}
	if isFalse(front.Get("metadata").Get("opencode/autoinvoke")) {
		switches = append(switches, hosts.AutoinvokeOff)
	}
	if isFalse(r.codexSettings(dir).Get("policy").Get("allow_implicit_invocation")) {
		switches = append(switches, hosts.ImplicitInvocationOff)
	}
	return switches
}

// codexSettings reads agents/openai.yaml. Codex loads the skill without it if it cannot be read.
func (r *reading) codexSettings(dir string) *document.Node {
	path := filepath.Join(dir, "agents", "openai.yaml")
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return nil
	}
	settings, err := document.Read(path)
	for _, one := range problem.Of(err) {
		r.warnings.Addf(one.At, "Codex ignores this file: %s", one.Message)
	}
	return settings
}

func isFalse(node *document.Node) bool { return node != nil && strings.EqualFold(node.Text, "false") }

// limitsPaths is false for no patterns, and for one that matches every file.
func limitsPaths(node *document.Node) bool {
	var patterns []string
	for _, written := range node.Entries() {
		patterns = append(patterns, strings.Fields(strings.ReplaceAll(written.Text, ",", " "))...)
	}
	return len(patterns) > 0 && !slices.Contains(patterns, "**")
}

func firstLine(body []byte) string {
	line, _, _ := bytes.Cut(bytes.TrimSpace(body), []byte("\n"))
	return phrase.OneLine(strings.TrimLeft(string(line), "#"))
}
