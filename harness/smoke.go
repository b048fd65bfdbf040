package harness

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/skilldrill/skilldrill/engine/workflow"
	"github.com/skilldrill/skilldrill/golden"
	"github.com/skilldrill/skilldrill/harness/project"
	"github.com/skilldrill/skilldrill/harness/record"
)

// PlanSmokeTest plans the skill cases of what a task may run: those tagged smoke, or all of a
// skill's if none is. A nil definition is a task yet to be planned, which may run any skill.
func PlanSmokeTest(ctx context.Context, p *project.Project, served *workflow.Library, definition *workflow.Workflow, now time.Time) (*Plan, error) {
	var released []string
	for _, skill := range served.Catalogue.Skills {
		if skill.Kept {
			released = append(released, skill.Name+"@"+served.Find(skill.Name).Content())
		}
	}
	unjudged := p.Using(released...)
	unjudged.Baseline = ""
	plan, err := planProject(ctx, unjudged, nil, Request{Filter: Filter{Executed: true}}, now)
	if err != nil {
		return nil, fmt.Errorf("smoke test: %w", err)
	}
	run := plan.Run
	uses, tagged := map[string]bool{}, map[string]bool{}
	for i := 0; definition != nil && i < len(definition.Steps); i++ {
		if skill := definition.Steps[i].Skill; skill != nil {
			for _, part := range skill.Parts() {
				uses[part.Name] = true
			}
		}
	}
	isSmoke := func(c golden.Case) bool {
		return slices.ContainsFunc(c.Tags, func(tag string) bool { return strings.EqualFold(tag, "smoke") })
	}
	run.Cases = slices.DeleteFunc(run.Cases, func(c golden.Case) bool {
		return c.Kind() != golden.SkillCase || definition != nil && !uses[c.Task.Target]
	})
	for _, c := range run.Cases {
		tagged[c.Task.Target] = tagged[c.Task.Target] || isSmoke(c)
	}
	run.Cases = slices.DeleteFunc(run.Cases, func(c golden.Case) bool { return tagged[c.Task.Target] && !isSmoke(c) })
	if len(run.Cases) == 0 {
		return nil, errors.New("no skill of this task has cases to smoke test")
	}
	run.Selection.Filter = "a smoke test"
	run.Inputs = record.HashInputs(run)
	return plan, nil
}
