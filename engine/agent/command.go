package agent

import (
	"cmp"
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/skilldrill/skilldrill/engine/sandbox"
)

// Command is the user's own agent: any program on a maker's SDK. It reads the request on its standard input,
// and prints its answer. It is the user's code, so it is not confined.
type Command struct {
	Words []string
	Dir   string // the project's folder, as an absolute path
	Env   []string
}

// Prepare has nothing to do, since the program was looked for when the project was read.
func (*Command) Prepare(context.Context) (string, error) { return "", nil }

// Close has nothing to do.
func (*Command) Close() {}

// Run starts the program in the workspace, or else in the project's folder.
func (c *Command) Run(ctx context.Context, launch Launch) (string, error) {
	words := slices.Clone(c.Words)
	for i, word := range words { // the project's files must be found from a workspace too
		_, missing := os.Stat(filepath.Join(c.Dir, word))
		isPath := i == 0 && filepath.Base(word) != word || i > 0 && launch.Workspace != "" && strings.ContainsAny(word, "./") && word != "."
		if isPath && missing == nil && !filepath.IsAbs(word) {
			words[i] = filepath.Join(c.Dir, word)
		}
	}
	cmd := exec.Command(words[0], words[1:]...) //nolint:noctx // runToEnd ends it with its children
	cmd.Stdin = strings.NewReader(launch.Prompt)
	cmd.Env = slices.Concat(c.Env, launch.Env, ModelVariables(launch.Gateway, launch.Key))
	answer, err := runToEnd(ctx, cmd, sandbox.Policy{WorkDir: cmp.Or(launch.Workspace, c.Dir)})
	return strings.TrimSpace(answer), err
}

// ModelVariables point every maker's SDK at one address.
func ModelVariables(address, key string) []string {
	return []string{
		"OPENAI_BASE_URL=" + address + "/v1", "OPENAI_API_BASE=" + address + "/v1", "OPENAI_API_KEY=" + key,
		"ANTHROPIC_BASE_URL=" + address, "ANTHROPIC_API_KEY=" + key,
		"GOOGLE_GEMINI_BASE_URL=" + address, "GEMINI_API_KEY=" + key, "GOOGLE_API_KEY=" + key,
		"OPENAI_AGENTS_DISABLE_TRACING=1", // or that SDK posts each trial to its maker
		"NO_PROXY=127.0.0.1", "no_proxy=127.0.0.1",
	}
}
