package golden

import (
	"slices"

	"github.com/skilldrill/skilldrill/internal/document"
	"github.com/skilldrill/skilldrill/internal/problem"
)

func isEvals(root *document.Node) bool { return root.Get("evals") != nil }

// hasPrompts tells skill-creator's evals from another format that uses the same key.
func hasPrompts(root *document.Node) bool {
	list := root.Get("evals").Entries()
	return len(list) == 0 ||
		slices.ContainsFunc(list, func(entry *document.Node) bool { return isText(entry) || entry.Get("prompt") != nil })
}

// evals reads skill-creator's evals.json. It has no routing labels, so taking its prompts as
// positives is a guess. The guess has the weight of a label only when the user named the file.
func (l *loader) evals(root *document.Node) error {
	path := root.At.Path
	if !l.search.named[l.search.real.Of(path)] {
		delete(l.search.taken, l.search.real.Of(path))
		l.search.takeEvals(path)
		l.readLater++
		return nil
	}
	if !hasPrompts(root) && l.setAside(shapeOf(path, root)) {
		return nil
	}
	before := len(l.Cases)
	err := l.evalPrompts(root)
	if slices.ContainsFunc(l.Cases[before:], func(c Case) bool { return c.Routes() }) {
		l.Warnings.Addf(problem.Position{Path: path}, "has no routing labels, so every prompt is read as a positive "+
			"for its skill; some may belong to other skills")
	}
	return err
}

func (l *loader) evalPrompts(root *document.Node) error {
	var prompts []prompt
	before := len(l.Cases)
	for _, entry := range root.Get("evals").Entries() {
		stated := entry.Get(shouldTriggerKey)
		isNegative := stated != nil && !isBlank(stated) && saysTruth(stated, false)
		for _, read := range l.readPrompt(entry, "prompt", !isNegative) {
			if read.guessed = !isNegative; isNegative || !l.judgedEval(root, read) {
				prompts = append(prompts, read)
			}
		}
	}
	if len(prompts) == 0 && len(l.Cases) > before {
		return nil
	}
	return l.addPrompts(root, prompts)
}

// foundEvals adds the prompts of each evals.json that was found, as weak cases. Nobody asked for
// these files, so one with a mistake is passed over and stops no run, unless it has statements for the judge.
func (l *loader) foundEvals() {
	if len(l.search.evals) == 0 {
		return
	}
	// A weak twin would change the id of the labelled case, which a baseline knows it by.
	known := make(map[string]bool, len(l.unnamed))
	for _, index := range l.unnamed {
		known[l.Cases[index].ID+l.Cases[index].Task.Written()] = true
	}
	for _, path := range l.search.evals {
		if l.search.taken[l.search.real.Of(path)] {
			continue
		}
		alone := newLoader(l.labels, l.search)
		alone.problems.Add(problem.Position{Path: path}, alone.weakFile(path))
		if len(alone.problems) > 0 && alone.sawStatements { // a pass without them would mislead
			l.problems = append(l.problems, alone.problems...)
			continue
		} else if len(alone.problems) > 0 {
			l.search.candidates = append(l.search.candidates,
				candidate{path: path, certain: true, why: alone.problems[0].Message})
			continue
		}
		l.search.taken[l.search.real.Of(path)] = true
		l.Warnings = append(l.Warnings, alone.Warnings...)
		for _, c := range alone.Cases {
			if key := c.ID + c.Task.Written(); !known[key] {
				known[key], c.Weak = true, c.Routes()
				l.unnamed = append(l.unnamed, len(l.Cases))
				l.Cases = append(l.Cases, c)
			}
		}
	}
}

func (l *loader) weakFile(path string) error {
	l.labels.enter(path)
	root, err := readData(path, nil)
	switch {
	case err != nil:
		return err
	case isTriggerSet(root):
		return l.triggerSet(root)
	case isEvals(root):
		return l.evalPrompts(root)
	default:
		return problem.New(root.At, `it has no list under "evals"; if it holds cases, name the file itself`)
	}
}
