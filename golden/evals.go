package golden

import (
	"github.com/skilldrill/skilldrill/internal/document"
	"github.com/skilldrill/skilldrill/internal/problem"
)

func isEvals(root *document.Node) bool { return root.Get("evals") != nil }

// evals reads skill-creator's evals.json. Taking its prompts as positives is a guess, which only
// the user may make, by naming the file.
func (l *loader) evals(root *document.Node) error {
	path := root.At.Path
	if !l.search.named[realPath(path)] {
		l.search.unnamedEvals = append(l.search.unnamedEvals, path)
		return nil
	}
	var prompts []prompt
	for _, entry := range entries(root.Get("evals")) {
		prompts = append(prompts, l.readPrompt(entry, "prompt", true)...)
	}
	if len(prompts) > 0 {
		l.Warnings.Addf(problem.Position{Path: path}, "has no routing labels, so every prompt is read as a positive for its skill; some may belong to other skills")
	}
	return l.addPrompts(path, root.Get("skill_name"), prompts)
}
