package golden

import (
	"cmp"
	"slices"
	"strings"

	"github.com/skilldrill/skilldrill/internal/document"
)

// judgedEval adds an entry of an evals.json as an agent case, with its skill loaded. It reports false,
// and adds nothing, if no judge is named or the entry has nothing for one.
func (l *loader) judgedEval(root *document.Node, read prompt) bool {
	entry := read.entry
	statements := l.evalStatements(entry)
	if len(statements) == 0 {
		return false
	}
	name, err := l.subject(root.At.Path, declaredSkill(root))
	if own := cmp.Or(entry.Get("skill"), entry.Get("skill_name")); err != nil && own != nil {
		name, err = l.subject(root.At.Path, own)
	}
	if err != nil {
		return false // it is reported with the file's other prompts
	}
	l.sawStatements = true
	var files []*document.Node
	var places []string
	for _, file := range entry.Get("files").Entries() {
		if !isBlank(file) {
			files, places = append(files, file), append(places, placeOf(cmp.Or(file.Get("path"), file).Text))
		}
	}
	written, expect := &document.Node{Kind: document.Map, At: entry.At}, &document.Node{Kind: document.Map, At: entry.At}
	if len(files) > 0 { // a prompt may speak only of "this file"
		read.text += "\n\nInput files: " + strings.Join(places, ", ")
		setField(written, "workspace", files)
	}
	setField(expect, "judge", statements)
	written.Add("input", document.NewText(read.text, entry.At))
	written.Add("skill", document.NewText(name, entry.At))
	written.Add("expect", expect)
	l.agentCase(written, taskDefaults{})
	return true
}

// evalStatements are an entry's expectations and assertions, or else its expected output.
func (l *loader) evalStatements(entry *document.Node) (statements []*document.Node) {
	if !l.search.Judged {
		return nil
	}
	for _, check := range slices.Concat(entry.Get("expectations").Entries(), entry.Get("assertions").Entries()) {
		text := cmp.Or(check.Get("text"), check.Get("description"), check.Get("assertion"), check.Get("check"), check)
		if text.IsCollection() {
			l.problems.Addf(check.At, "a judge takes an assertion as a sentence, bare or under text; map any other kind in the project file")
		} else if !isBlank(text) {
			statements = append(statements, document.NewText(strings.TrimSpace(text.Text), text.At))
		}
	}
	if output := entry.Get("expected_output"); len(statements) == 0 && output != nil && !output.IsCollection() && !isBlank(output) {
		return []*document.Node{document.NewText("The result fits this description: "+strings.TrimSpace(output.Text), output.At)}
	}
	return statements
}
