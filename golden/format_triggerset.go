package golden

import (
	"slices"

	"github.com/skilldrill/skilldrill/internal/document"
)

// isTriggerSet recognises skill-creator's list of query and should_trigger.
func isTriggerSet(root *document.Node) bool {
	queries := triggerQueries(root)
	has := func(key string) bool {
		return slices.ContainsFunc(queries, func(query *document.Node) bool { return query.Get(key) != nil })
	}
	// A file with skilldrill's own labels is held to that format, whatever it calls its input.
	if has("expect") || has("not") || !has("query") && !has("prompt") && len(queries) > 1 {
		return false
	}
	// In an evals.json, only the negatives may say so.
	unlabelled := func(query *document.Node) bool { return query.Get(shouldTriggerKey) == nil }
	if isEvals(root) && !has("query") && slices.ContainsFunc(queries, unlabelled) {
		return false
	}
	return has("should_trigger") || has("query") && len(root.Items) == 1 && len(queries[0].Fields) == 1
}

// triggerQueries also finds a list that was wrapped in the shape of evals.json.
func triggerQueries(root *document.Node) []*document.Node {
	if root.Kind == document.List {
		return root.Entries()
	}
	return root.Get("evals").Entries()
}

func (l *loader) triggerSet(root *document.Node) error {
	var prompts []prompt
	for _, query := range triggerQueries(root) {
		var shouldTrigger struct {
			Value *bool `json:"should_trigger"`
		}
		mistakes := document.DecodeLenient(query, &shouldTrigger)
		if len(mistakes) == 0 && shouldTrigger.Value == nil {
			mistakes.Addf(query.At, "should_trigger is missing; give true or false")
		}
		key := "query"
		if query.Get(key) == nil && query.Get("prompt") != nil {
			key = "prompt"
		}
		read := l.readPrompt(query, key, shouldTrigger.Value != nil && *shouldTrigger.Value)
		if l.problems = append(l.problems, mistakes...); len(mistakes) == 0 {
			prompts = append(prompts, read...)
		}
	}
	return l.addPrompts(root, prompts)
}
