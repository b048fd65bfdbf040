package golden

import "github.com/skilldrill/skilldrill/internal/document"

const (
	wazaPositives = "should_trigger_prompts"
	wazaNegatives = "should_not_trigger_prompts"
)

func isWaza(root *document.Node) bool {
	return root.Get(wazaPositives) != nil || root.Get(wazaNegatives) != nil
}

// waza reads waza's trigger_tests.yaml.
func (l *loader) waza(root *document.Node) error {
	var prompts []prompt
	for _, entry := range root.Get(wazaPositives).Entries() {
		prompts = append(prompts, l.readPrompt(entry, "prompt", true)...)
	}
	for _, entry := range root.Get(wazaNegatives).Entries() {
		prompts = append(prompts, l.readPrompt(entry, "prompt", false)...)
	}
	return l.addPrompts(root, prompts)
}
