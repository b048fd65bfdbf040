package golden

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/skilldrill/skilldrill/engine"
	"github.com/skilldrill/skilldrill/engine/model"
	"github.com/skilldrill/skilldrill/internal/document"
	"github.com/skilldrill/skilldrill/internal/jsonvalue"
	"github.com/skilldrill/skilldrill/internal/problem"
	"github.com/skilldrill/skilldrill/skills"
)

// taskDefaults may stand at the top of a file, for all its cases, or in one case.
type taskDefaults struct {
	Workflow *document.Node `json:"workflow"`
	Skill    *document.Node `json:"skill"`
	Plan     engine.Planner `json:"plan"`
	Now      dateOrTime     `json:"now"`
	Stubs    *document.Node `json:"stubs"`
}

func (d taskDefaults) hasTarget() bool { return d.Workflow != nil || d.Skill != nil || d.Plan != "" }

type writtenTask struct {
	taskDefaults
	ID        string           `json:"id"`
	Input     *document.Node   `json:"input"`
	Text      string           `json:"user_input"`
	History   []*document.Node `json:"history"`
	Profile   *document.Node   `json:"profile"`
	Approvals *document.Node   `json:"approvals"`
	Faults    *document.Node   `json:"faults"`
	Ledger    *document.Node   `json:"ledger"`
	Expect    *document.Node   `json:"expect"`
	Tags      []string         `json:"tags"`
	Critical  bool             `json:"critical"`
	Pass      *Threshold       `json:"pass"`
}

// dateOrTime is a date, or a time with its zone.
type dateOrTime struct{ time.Time }

func (m *dateOrTime) UnmarshalText(text []byte) (err error) {
	if m.Time, err = time.Parse(time.DateOnly, string(text)); err != nil {
		m.Time, err = time.Parse(time.RFC3339, string(text))
	}
	if err != nil {
		return fmt.Errorf("%q is not a time, such as 2026-03-01 or 2026-03-01T09:00:00+08:00", text)
	}
	return nil
}

// isTaskCase tells a case that runs something from a routing case, whose input and labels are never maps.
func isTaskCase(node *document.Node, file taskDefaults) bool {
	return file.hasTarget() || slices.ContainsFunc(node.Fields, func(f document.Field) bool {
		key := strings.ToLower(f.Key)
		return key == "workflow" || key == "plan" || f.Value.Kind == document.Map && (key == "input" || key == "expect")
	})
}

func (l *loader) taskCase(node *document.Node, file taskDefaults) {
	before := len(l.problems)
	var written writtenTask
	l.decode(node, &written)
	target := written.taskDefaults
	if !target.hasTarget() {
		target = file
	}
	t := l.newTask(node, target)
	t.request.Now, t.request.Text = cmp.Or(written.Now, file.Now).Time, strings.TrimSpace(written.Text)
	l.taskInput(t, written.Input)
	t.request.History, t.request.Profile = l.history(written.History), l.profile(written.Profile)
	context := canonical(written.Profile) + model.Quote(t.request.History)
	t.stubs, t.fileStubs = readScripts(l, written.Stubs, l.stubAnswer), readScripts(l, file.Stubs, l.stubAnswer)
	t.approvals = readScripts(l, written.Approvals, l.approvalAnswer)
	t.expect = l.expectation(written.Expect, node.At)
	l.drill(t, written.Faults, written.Ledger)
	t.Hash = digest(fmt.Sprint(t.Kind, t.Target, t.request.Planner, t.request.Now.Format(time.RFC3339), t.request.Text, canonical(written.Input),
		canonical(written.Stubs), canonical(file.Stubs), canonical(written.Approvals), canonical(written.Expect))+context, idLength)

	c := Case{ID: strings.TrimSpace(written.ID), Input: t.request.Text, Tags: tagSet(written.Tags), Critical: written.Critical, Pass: written.Pass, Source: node.At, Task: t}
	l.addTask(c, canonical(written.Input)+canonical(written.Stubs)+canonical(written.Approvals)+canonical(written.Faults)+context, len(l.problems) == before)
}

// addTask scopes an id to its target, since every skill has a case called "happy path".
func (l *loader) addTask(c Case, setting string, sound bool) {
	if c.ID != "" && c.Task.Target != "" {
		c.ID = c.Task.Target + ":" + c.ID
	}
	if l.claimID(&c); sound {
		l.add(c, c.Task.Target+string(c.Task.request.Planner)+setting)
	}
}

// canonical spells a node whatever the order of its keys.
func canonical(node *document.Node) string {
	if node == nil {
		return ""
	}
	value, _ := jsonvalue.Decode(node.JSON())
	return string(jsonvalue.Encode(value))
}

func (l *loader) newTask(node *document.Node, target taskDefaults) *Task {
	t := &Task{Kind: WorkflowCase, request: engine.Request{Planner: target.Plan}}
	named := cmp.Or(target.Workflow, target.Skill)
	if target.Workflow == nil && target.Plan == "" {
		t.Kind, t.request.Alone = SkillCase, true
	}
	var err error
	switch owner, owned := l.search.folders.owner(node.At.Path); {
	case target.Workflow != nil && target.Skill != nil, named != nil && target.Plan != "":
		l.problems.Addf(node.At, "give only one of workflow, skill and plan")
	case named != nil:
		if t.Target, err = l.labels.resolve(named.Text); err != nil || t.Target == skills.NoSkill {
			l.problems.Add(named.At, problem.NewUnknownSkill(named.At, named.Text, "%s names no workflow or skill%s",
				named.Quoted(), problem.Suggest(named.Text, l.labels.catalogue.Names())))
		}
	case target.Plan != "":
	case owned:
		if t.Target, err = l.labels.resolve(owner); err != nil {
			l.problems = append(l.problems, problem.Wrap(node.At, "", err))
		}
	default:
		l.problems.Addf(node.At,
			"input or expect is a map, so this case runs something; say what, with workflow, skill or plan")
	}
	t.request.Name = t.Target
	return t
}

func (l *loader) taskInput(t *Task, input *document.Node) {
	switch {
	case input == nil || input.Kind == document.Null:
	case input.Kind == document.Map:
		t.request.Input, _ = l.value(input).(map[string]any)
		if inner := input.Get("user_input"); inner != nil && t.request.Text != "" && inner.Text != t.request.Text {
			l.problems.Addf(inner.At, "give user_input beside input or within it, not both")
		}
	case input.Kind == document.List || t.request.Text != "":
		l.problems.Addf(input.At, "input must be a map, or the user's text if there is no user_input")
	default:
		t.request.Text = strings.TrimSpace(input.Text)
	}
}

func (l *loader) value(node *document.Node) any {
	if node == nil {
		return nil
	}
	value, err := jsonvalue.Decode(node.JSON())
	l.problems.Add(node.At, err)
	return value
}
