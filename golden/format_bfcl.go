package golden

import (
	"errors"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/skilldrill/skilldrill/engine/route"
	"github.com/skilldrill/skilldrill/internal/document"
	"github.com/skilldrill/skilldrill/internal/problem"
	"github.com/skilldrill/skilldrill/skills"
)

// bfclAnswerFolder lies beside the questions, and holds their answers in a file of the same name.
const bfclAnswerFolder = "possible_answer"

// isBFCL recognises a question or an answer of the Berkeley Function Calling Leaderboard.
func isBFCL(row *document.Node) bool {
	if len(row.Items) > 0 {
		row = row.Items[0]
	}
	if row.Get("input") != nil || row.Get("id") == nil {
		return false
	}
	// Other formats use these keys too, for plain text.
	if question := row.Get("question"); question != nil {
		return question.IsCollection() || row.Get("function") != nil
	}
	return row.Get("ground_truth").IsCollection()
}

// bfcl reads a file of questions. Its error is one that holds for the whole file.
func (l *loader) bfcl(root *document.Node) (err error) {
	l.BringsSkills = true
	path, rows := root.At.Path, root.Entries()
	if rows[0].Get("question") == nil {
		questions := filepath.Join(filepath.Dir(path), "..", filepath.Base(path))
		if l.readLater++; l.search.taken[l.search.real.Of(questions)] {
			return nil
		}
		return problem.New(rows[0].At, "these are BFCL's answers; name the questions, %s, and the answers are found beside them", questions)
	}
	var answers map[string]*document.Node
	for _, row := range rows {
		id := textOf(row.Get("id"))
		category := id[:max(strings.LastIndex(id, "_"), 0)]
		if strings.Contains(category, "java") || row.Get("function") == nil || len(row.Get("question").Entries()) > 1 && row.Get("question").Items[0].Kind == document.List {
			return problem.New(row.At, "%q cannot be run: of BFCL, only the single-turn Python categories are read", id)
		}
		if answers == nil && !strings.HasSuffix(category, "relevance") {
			if answers, err = bfclAnswers(path); err != nil {
				return err
			}
		}
		l.bfclCase(row, Case{ID: id, Tags: tagSet([]string{category}), Source: row.At}, answers[id])
	}
	return nil
}

func textOf(node *document.Node) string {
	if node == nil {
		return ""
	}
	return node.Text
}

func bfclAnswers(questions string) (map[string]*document.Node, error) {
	path := filepath.Join(filepath.Dir(questions), bfclAnswerFolder, filepath.Base(questions))
	root, err := readData(path, nil)
	if located, ok := errors.AsType[problem.Problem](err); ok && located.At.Line > 0 {
		return nil, err
	} else if err != nil {
		return nil, problem.New(problem.Position{Path: questions}, "these BFCL questions need their answers: %v", err)
	}
	answers := map[string]*document.Node{}
	for _, row := range root.Entries() {
		answers[textOf(row.Get("id"))] = row.Get("ground_truth")
	}
	return answers, nil
}

func (l *loader) bfclCase(row *document.Node, c Case, answer *document.Node) {
	before := len(l.problems)
	messages, functions := row.Get("question").Entries(), row.Get("function").Entries()
	if len(messages) == 1 && messages[0].Kind == document.List {
		messages = messages[0].Items
	}
	messages = slices.DeleteFunc(slices.Clone(messages), func(m *document.Node) bool { return m.Get("content") != nil && isBlank(m.Get("content")) })
	turns := l.history(messages)
	if len(functions) == 0 || len(turns) == 0 || turns[len(turns)-1].Role != "user" {
		l.Warnings.Addf(row.At, "%s is skipped: it needs a function to offer, and a last message from the user", c.ID)
		return
	}
	parameters := map[string]bfclParameters{}
	for _, function := range functions {
		parameters[textOf(function.Get("name"))] = l.bfclSchema(function.Get("parameters"))
	}
	c.Input, c.Context = turns[len(turns)-1].Content, &route.Context{History: turns[:len(turns)-1]}
	c.Context.Skills, _ = l.ownCatalogue(functions)
	switch category := strings.Join(c.Tags, ""); {
	case strings.HasSuffix(category, "irrelevance"):
		c.Expect = []string{skills.NoSkill}
	case strings.HasSuffix(category, "relevance"): // any call is right
		c.Expect = slices.Sorted(maps.Keys(parameters))
	case answer == nil || len(answer.Items) == 0:
		l.problems.Addf(row.At, "%q has no ground_truth in %s", c.ID, bfclAnswerFolder)
	default:
		c.Arguments = l.bfclArguments(answer, parameters)
		c.Expect = slices.Sorted(maps.Keys(c.Arguments.Calls))
		c.All = len(c.Expect) > 1
	}
	if l.claimID(&c); len(l.problems) == before {
		l.add(c, "")
	}
}

func (l *loader) bfclArguments(answer *document.Node, parameters map[string]bfclParameters) *Arguments {
	a := &Arguments{Calls: map[string][]WantedCall{}, Closed: true, BFCL: true, inputs: map[string]input{}}
	for _, item := range answer.Items {
		if len(item.Fields) != 1 || item.Fields[0].Value.Kind != document.Map {
			l.problems.Addf(item.At, "a call in ground_truth maps one function's name to its arguments")
			continue
		}
		name, call := item.Fields[0].Key, WantedCall{}
		takes, offered := parameters[name]
		if !offered {
			l.problems.Addf(item.At, "ground_truth calls %q, which its question does not offer", name)
		}
		for _, field := range item.Fields[0].Value.Fields {
			allowed, isList := l.value(field.Value).([]any)
			if !isList {
				l.problems.Addf(field.At, "ground_truth: %q needs a list of allowed values", field.Key)
			}
			values, optional := withoutBlank(allowed)
			call[field.Key] = Wanted{AnyOf: values, Optional: optional && !slices.Contains(takes.required, field.Key)}
		}
		a.Calls[name], a.inputs[name] = append(a.Calls[name], call), input{bfcl: takes}
	}
	return a
}
