package golden

import (
	"slices"
	"strings"

	"github.com/skilldrill/skilldrill/internal/document"
	"github.com/skilldrill/skilldrill/internal/problem"
	"github.com/skilldrill/skilldrill/skills"
)

// writtenCase is a case in skilldrill's own format. Labels stay nodes to keep their lines.
type writtenCase struct {
	ID       string           `json:"id"`
	Input    string           `json:"input"`
	Expect   []*document.Node `json:"expect"`
	Not      []*document.Node `json:"not"`
	Tags     []string         `json:"tags"`
	Critical bool             `json:"critical"`
	Pass     *Threshold       `json:"pass"`
	History  []*document.Node `json:"history"`
	Profile  *document.Node   `json:"profile"`
	Skills   []*document.Node `json:"skills"`
	Origin   *document.Node   `json:"origin"`

	ExpectAll      []*document.Node `json:"expect_all"`
	Neutral        []*document.Node `json:"neutral"`
	Arguments      *document.Node   `json:"arguments"`
	ArgumentsExact *document.Node   `json:"arguments_exact"`
}

// caseList reads a list of cases, bare or under the key "cases".
func (l *loader) caseList(root *document.Node) error {
	var file struct {
		taskDefaults
		Origin *document.Node   `json:"origin"`
		Cases  []*document.Node `json:"cases"`
	}
	switch root.Kind {
	case document.Null:
	case document.Map:
		l.decode(root, &file)
	case document.List:
		l.decode(root, &file.Cases)
	default:
		return problem.New(root.At, `a case file holds a list of cases, bare or under "cases", not %s`, root.Kind)
	}
	origin, known := l.origin(file.Origin), len(l.problems)
	l.reserve(len(file.Cases))
	for _, node := range file.Cases {
		if err := l.tooManyMistakes(root.At.Path, known); err != nil {
			return err
		}
		before := len(l.Cases)
		l.nativeCase(node, file.taskDefaults)
		if origin == "" || len(l.Cases) == before || node.Get("origin") != nil {
			continue
		}
		if c := &l.Cases[before]; c.Routes() {
			c.Origin, c.Weak = origin, true
		} else {
			l.problems.Addf(node.At, "the file's origin is for routing cases; move this case to another file")
		}
	}
	return nil
}

// nativeCase adds one case in skilldrill's own format, or else all of its mistakes.
func (l *loader) nativeCase(node *document.Node, file taskDefaults) {
	if node.Kind != document.Map {
		l.problems.Addf(node.At, "a case must be a map with input and expect, not %s", node.Kind)
		return
	}
	if l.isAgentCase(node, file) {
		l.agentCase(node, file)
		return
	}
	if isTaskCase(node, file) {
		l.taskCase(node, file)
		return
	}
	before := len(l.problems)
	if c := l.checkedCase(node); len(l.problems) == before {
		l.add(c, "")
	}
}

// checkedCase reads a map as a case, and reports its mistakes.
func (l *loader) checkedCase(node *document.Node) Case {
	var written writtenCase
	l.decode(node, &written)
	c := Case{
		ID:       strings.TrimSpace(written.ID),
		Input:    strings.TrimSpace(written.Input),
		Tags:     tagSet(written.Tags),
		Critical: written.Critical,
		Pass:     written.Pass,
		Source:   node.At,
		Origin:   l.origin(written.Origin),
	}
	c.Weak = c.Origin != ""
	if input := node.Get("input"); input == nil || isBlank(input) {
		l.problems.Addf(c.Source, "input is missing or empty")
	}
	l.claimID(&c)
	before := len(l.problems)
	c.Context, c.Borrowed = l.context(&written)
	if own := node.Get("skills"); own != nil && len(l.problems) > before {
		return c // every label would be one more complaint
	} else if own != nil && !c.OwnCatalogue() {
		l.problems.Addf(own.At, "skills is empty; leave it out to offer the project's")
	}
	defer l.among(&c)()
	if len(written.Expect) > 0 && len(written.ExpectAll) > 0 {
		l.problems.Addf(c.Source, "give expect (any of them) or expect_all (all of them), not both; helpers that may fire go under neutral")
	}
	before = len(l.problems)
	l.label(&c, append(written.Expect, written.ExpectAll...), written.Not)
	if len(l.problems) == before {
		l.demand(&c, &written)
		c.Arguments = l.arguments(&c, node)
	}
	return c
}

// demand adds that all of the expected skills must fire, and the helpers that may.
func (l *loader) demand(c *Case, written *writtenCase) {
	if len(written.ExpectAll) > 0 {
		c.All = len(c.Expect) > 1
		for _, name := range c.Expect {
			if skill := l.labels.catalogue.Find(name); skill == nil || skill.Hidden {
				l.problems.Addf(c.Source, "expect_all: %s cannot fire, so the case can never pass", name)
			}
		}
	}
	c.Neutral = l.skillSet("neutral", written.Neutral)
	for _, name := range c.Neutral {
		if name == skills.NoSkill {
			l.problems.Addf(c.Source, "neutral: %s is not a skill; to accept it, list it under expect", name)
		} else if c.Names(name) {
			l.problems.Addf(c.Source, "%q is neutral, and also expected or forbidden; keep it in one list", name)
		}
	}
}

// label gives the case its expectations, and checks that a router could meet them.
func (l *loader) label(c *Case, expect, not []*document.Node) {
	before := len(l.problems)
	c.Expect, c.Not = l.skillSet("expect", expect), l.skillSet("not", not)
	if allResolved := len(l.problems) == before; allResolved && len(c.Expect)+len(c.Not) == 0 {
		l.problems.Addf(c.Source, "the case has no expectation; give expect (a skill or %s) or not", skills.NoSkill)
	} else if allResolved && l.labels.unreachable(c) {
		l.problems.Addf(c.Source, "expect: %s is hidden from routing, so the case can never pass", strings.Join(c.Expect, ", "))
	}
	for _, name := range c.Not {
		if name == skills.NoSkill {
			l.problems.Addf(c.Source, "not: %s cannot be forbidden; list the acceptable skills under expect", name)
		} else if slices.Contains(c.Expect, name) {
			l.problems.Addf(c.Source, "%q is both expected and forbidden; keep it in one list", name)
		}
	}
}

func (l *loader) skillSet(field string, written []*document.Node) (names []string) {
	for _, label := range written {
		if isBlank(label) {
			continue
		}
		if label.IsCollection() {
			l.problems.Addf(label.At, "%s must name skills, not hold %s", field, label.Kind)
		} else if name, err := l.labels.resolve(label.Text); err != nil {
			l.problems = append(l.problems, problem.Wrap(label.At, field+": ", err))
		} else {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func tagSet(written []string) (tags []string) {
	for _, tag := range written {
		if tag = strings.TrimSpace(tag); tag != "" {
			tags = append(tags, tag)
		}
	}
	slices.Sort(tags)
	return slices.Compact(tags)
}

func isBlank(node *document.Node) bool {
	return node.Kind == document.Null || !node.IsCollection() && strings.TrimSpace(node.Text) == ""
}
