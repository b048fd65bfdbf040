package golden

import (
	"slices"
	"strings"

	"github.com/skilldrill/skilldrill/internal/document"
	"github.com/skilldrill/skilldrill/internal/problem"
)

const (
	wazaPositives = "should_trigger_prompts"
	wazaNegatives = "should_not_trigger_prompts"
)

func isWaza(root *document.Node) bool {
	return root.Get(wazaPositives) != nil || root.Get(wazaNegatives) != nil
}

// waza reads waza's trigger_tests.yaml.
func (l *loader) waza(root *document.Node) error {
	lists := []string{wazaPositives, wazaNegatives}
	for _, field := range root.Fields {
		if key := strings.ToLower(field.Key); strings.HasPrefix(key, "should") && !slices.Contains(lists, key) {
			l.problems.Addf(field.At, "%s would not be run%s", field.Key, problem.Suggest(field.Key, lists))
		}
	}
	var prompts []prompt
	for _, entry := range root.Get(wazaPositives).Entries() {
		prompts = append(prompts, l.readPrompt(entry, "prompt", true)...)
	}
	for _, entry := range root.Get(wazaNegatives).Entries() {
		prompts = append(prompts, l.readPrompt(entry, "prompt", false)...)
	}
	return l.addPrompts(root, prompts)
}
