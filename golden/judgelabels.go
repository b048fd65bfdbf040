package golden

import (
	"slices"
	"strings"

	"github.com/skilldrill/skilldrill/internal/document"
	"github.com/skilldrill/skilldrill/internal/filekind"
	"github.com/skilldrill/skilldrill/internal/problem"
)

// JudgeLabel is a person's answer on one statement: about a trial of a stored run, or about an Input and its Answer.
type JudgeLabel struct {
	Case      string `json:"case"`
	Model     string `json:"model"`
	Repeat    int    `json:"repeat"`
	Input     string `json:"input"`
	Answer    string `json:"answer"`
	Statement string `json:"statement"`
	Holds     *bool  `json:"holds"`

	At problem.Position `json:"-"`
}

// ReadJudgeLabels reads a list of labels, in any syntax that cases may have.
func ReadJudgeLabels(path string) (labels []JudgeLabel, err error) {
	root, err := readData(path, []string{"statement", "holds"})
	if err != nil {
		return nil, err
	}
	var problems problem.List
	for _, row := range root.Entries() {
		if len(problems) >= mostMistakes {
			break
		}
		row.Fields = slices.DeleteFunc(row.Fields, func(f document.Field) bool {
			return isBlank(f.Value) || isTable(path) && isNoteColumn(f.Key)
		})
		label := JudgeLabel{At: row.At}
		switch mistakes := document.Decode(row, &label); {
		case len(mistakes) > 0:
			problems = append(problems, mistakes...)
		case strings.TrimSpace(label.Statement) == "" || label.Holds == nil:
			problems.Addf(row.At, "a label needs a statement, and holds: true or false")
		case (label.Case == "") == (label.Input+label.Answer == ""):
			problems.Addf(row.At, "a label needs either the case of a stored run, or an input and its answer")
		}
		labels = append(labels, label)
	}
	if len(labels) == 0 {
		problems.Addf(problem.Position{Path: path}, "holds no labels")
	}
	return labels, filekind.JudgeLabels.Explain(root, problems).Err()
}

// isNoteColumn reports whether a column is the labeller's own, and not a slip for one of a label's.
func isNoteColumn(name string) bool {
	keys := []string{"case", "model", "repeat", "input", "answer", "statement", "holds"}
	return !isAmong(name, keys) && problem.Misspelling(name, keys) == ""
}
