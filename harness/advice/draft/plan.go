// Package draft has a model write routing cases for a person to review. The model reads a skill's body and not its
// description, because a request made from the description's own words cannot show that the description is poor.
package draft

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"

	"github.com/skilldrill/skilldrill/engine/route/lexical"
	"github.com/skilldrill/skilldrill/golden"
	"github.com/skilldrill/skilldrill/harness"
	"github.com/skilldrill/skilldrill/harness/advice/casefile"
	"github.com/skilldrill/skilldrill/harness/advice/strength"
	"github.com/skilldrill/skilldrill/harness/project"
	"github.com/skilldrill/skilldrill/harness/target"
	"github.com/skilldrill/skilldrill/internal/phrase"
	"github.com/skilldrill/skilldrill/internal/problem"
	"github.com/skilldrill/skilldrill/skills"
)

// DefaultCount is how many requests a skill should have, and mostCount is as many as one reply can hold.
const DefaultCount, mostCount = 8, 50

// Request says what to draft.
type Request struct {
	harness.Request
	Names     []string // of skills; none means all that a router is offered
	Count     int
	Languages []string // none means the project's
}

// Plan is the questions that are still to be asked.
type Plan struct {
	Warnings problem.List

	project *project.Project
	writer  *target.Asker
	file    *casefile.File
	offered []*skills.Skill
	index   *lexical.Index
	batches []batch
	done    int // questions that an earlier run had answered
	notes   []string

	sources sync.Map // of *source, by skill
}

// NewPlan reads and checks everything, and asks nothing. Close must follow, whatever the error.
func NewPlan(ctx context.Context, request Request, getenv func(string) string) (*Plan, error) {
	plan := &Plan{}
	if request.Count < 1 || request.Count > mostCount {
		return plan, fmt.Errorf("--count must be from 1 to %d, not %d", mostCount, request.Count)
	}
	p, err := project.Open(request.Flags, getenv)
	if plan.project = p; err != nil {
		return plan, err
	}
	if err := p.Connect(ctx); err != nil {
		return plan, err
	}
	contents, err := p.Load()
	if plan.Warnings = contents.Warnings; err != nil {
		return plan, err
	}
	chosen, ofNames := plan.choose(contents.Catalogue, slices.Clone(request.Names))
	languages, ofLanguages := namedLanguages(request.Languages)
	gaps, ofGaps := strength.Gaps(p.Store())
	var ofFile, ofWriter error
	var warnings problem.List
	plan.file, ofFile = casefile.Open(p.Dir, golden.ModelLabelled, contents.Cases)
	plan.writer, warnings, ofWriter = harness.OpenWriter(p, contents.Models, request.Request, instructions, nil)
	plan.Warnings = append(plan.Warnings, warnings...)
	ofCache := contents.CheckOutput("--cache", p.Cache)
	if err := problem.Of(ofNames, ofLanguages, ofGaps, ofFile, ofWriter, ofCache).Err(); err != nil {
		return plan, err
	}
	if p.Exclusions().Match(plan.file.Path) != "" {
		plan.Warnings.Addf(problem.Position{Path: plan.file.Path}, "the project excludes this file, so no run reads it")
	}
	if len(languages) == 0 {
		languages = languagesOf(contents.Cases, plan.offered)
	}
	plan.addBatches(chosen, gaps, newWants(request.Count, languages, contents.Cases))
	return plan, nil
}

// Close stops what the plan has started, such as MCP servers.
func (plan *Plan) Close() {
	if plan.project != nil {
		plan.project.Close()
	}
}

func (plan *Plan) choose(catalogue *skills.Catalogue, names []string) (chosen []*skills.Skill, _ error) {
	if err := catalogue.ResolveAll(names); err != nil {
		return nil, err
	}
	var problems problem.List
	for _, name := range names {
		if catalogue.Find(name) == nil {
			problems.Addf(problem.Position{}, "unknown skill %q%s", name, problem.Suggest(name, catalogue.Names()))
		}
	}
	var listings []skills.Listing
	for _, skill := range catalogue.Skills {
		named := slices.Contains(names, skill.Name)
		if skill.Hidden || slices.Contains(plan.project.Neutral, skill.Name) {
			if named {
				problems.Addf(skill.Source, "%s is hidden or neutral, so no case can expect it", skill.Name)
			}
			continue
		}
		plan.offered, listings = append(plan.offered, skill), append(listings, skill.Listing)
		if named || len(names) == 0 {
			chosen = append(chosen, skill)
		}
	}
	if len(chosen) == 0 && len(problems) == 0 {
		return nil, errors.New("no skill is offered to a router, so there is nothing to draft")
	}
	plan.index = lexical.Train(listings)
	return chosen, problems.Err()
}

// addBatches puts the skills with gaps first, so that a cap on spending cuts what matters least.
func (plan *Plan) addBatches(chosen []*skills.Skill, gaps map[string]strength.Gap, w wants) {
	slices.SortStableFunc(chosen, func(a, b *skills.Skill) int {
		return len(gaps[b.Name].Missed) - len(gaps[a.Name].Missed)
	})
	atGap := map[string]bool{}
	add := func(b batch) {
		for _, b := range w.inEachLanguage(b) {
			// Two look-alikes both ask for the near misses between them.
			if aimed, seen := atGap[b.plainKey()]; seen && (aimed || b.gap == "") {
				continue
			}
			atGap[b.plainKey()] = b.gap != ""
			if plan.file.Remembers(b.key()) {
				plan.done++
			} else if b.count > 0 {
				plan.batches = append(plan.batches, b)
			}
		}
	}
	var bodiless, untestedBodies []string
	for _, skill := range chosen {
		gap := gaps[skill.Name]
		// The number of cases tells one report of a gap from the next, which gets drafts of its own.
		aimAt := func(need strength.Need) string {
			if !slices.ContainsFunc(gap.Add, func(a strength.Advice) bool { return a.Need == need }) {
				return ""
			}
			return fmt.Sprint(skill.Name, gap.Cases)
		}
		add(batch{kind: Requests, skill: skill, gap: aimAt(strength.Requests)})
		others := plan.lookAlikes(skill, gap.LookAlike)
		for _, other := range others {
			add(batch{kind: NearMisses, skill: skill, other: other, gap: aimAt(strength.NearMisses)})
			add(batch{kind: NearMisses, skill: other, other: skill, gap: aimAt(strength.NearMisses)})
		}
		if len(others) == 0 {
			add(batch{kind: NearMisses, other: skill})
		}
		if !hasBody(bodyOf(skill)) {
			bodiless = append(bodiless, skill.Name)
		}
		if aimAt(strength.BodyCases) != "" {
			untestedBodies = append(untestedBodies, skill.Name)
		}
	}
	add(batch{kind: NoSkill})
	plan.note(bodiless, "With little or no body, these are drafted from their description and inputs: %s.")
	plan.note(untestedBodies, "Drafts test routing. Only agent cases can guard the bodies of %s.")
}

func (plan *Plan) note(names []string, format string) {
	if len(names) > 0 {
		plan.notes = append(plan.notes, fmt.Sprintf(format, phrase.List(names, 5)))
	}
}

// lookAlikes are those that the skill declares and the one that strength found, or else the nearest by its words.
func (plan *Plan) lookAlikes(skill *skills.Skill, found string) []*skills.Skill {
	names := append(slices.Collect(maps.Keys(skill.Routing.LookAlikes)), found)
	if others := plan.othersNamed(skill, names...); len(others) > 0 {
		return others
	}
	const fewestShared = 3 // any two descriptions may share a word or two
	own := stems(skill.Description)
	matches, _ := plan.index.Rank(skill.Description, 2)
	for _, match := range matches {
		others := plan.othersNamed(skill, match.Skill)
		if len(others) > 0 && shared(own, stems(others[0].Description)) >= fewestShared {
			return others[:1]
		}
	}
	return nil
}

func (plan *Plan) othersNamed(skill *skills.Skill, names ...string) []*skills.Skill {
	return slices.DeleteFunc(slices.Clone(plan.offered), func(other *skills.Skill) bool {
		return other == skill || !slices.ContainsFunc(names, other.AnswersTo)
	})
}
