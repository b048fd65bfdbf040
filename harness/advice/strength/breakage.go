package strength

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/skilldrill/skilldrill/engine/route"
	"github.com/skilldrill/skilldrill/engine/route/lexical"
	"github.com/skilldrill/skilldrill/engine/workflow"
	"github.com/skilldrill/skilldrill/golden"
	"github.com/skilldrill/skilldrill/harness/record"
	"github.com/skilldrill/skilldrill/harness/target"
	"github.com/skilldrill/skilldrill/internal/hash"
	"github.com/skilldrill/skilldrill/internal/phrase"
	"github.com/skilldrill/skilldrill/skills"
)

// longestDescription is the most that every host loads.
const longestDescription = 1024

// edit is a breakage that is yet to be measured.
type edit struct {
	*Breakage
	skill, lookAlike string
	isPrompt         bool // the skill is carried out by a model, which may be given its body
}

// broken is the project after an edit.
type broken struct {
	edit
	skills  []record.Skill
	cases   []golden.Case
	variant *target.Variant // nil for the project as it is
	refusal error           // why `skilldrill run` would not start on it
}

// lookAlikes finds, for each skill that routers are offered, the other whose description is most like its own.
func lookAlikes(listings []skills.Listing) map[string]skills.Listing {
	var described []skills.Listing
	byName, nearest := map[string]skills.Listing{}, map[string]skills.Listing{}
	for _, l := range route.Offered(listings) {
		described, byName[l.Name] = append(described, skills.Listing{Name: l.Name, Description: l.Description}), l
	}
	index := lexical.Train(described)
	for _, l := range described {
		matches, _ := index.Rank(l.Name+" "+l.Description, route.RankDepth)
		for _, match := range matches {
			if other := byName[match.Skill]; other.Description != l.Description && other.Description != "" {
				nearest[l.Name] = other
				break
			}
		}
	}
	return nearest
}

// breakagesOf leaves out those that would change nothing, such as gutting a skill that has no body.
func breakagesOf(skill *workflow.Skill, alike skills.Listing) (all []Breakage) {
	name := skill.Name
	if !skill.Hidden && skill.Description != "" {
		all = append(all, Breakage{Kind: EmptyDescription, Edited: name, Description: new("")})
	}
	if alike.Name != "" {
		all = append(all,
			Breakage{Kind: LookAlike, Edited: name, Description: &alike.Description},
			Breakage{Kind: GreedyNeighbour, Edited: alike.Name, Description: new(greedy(alike, skill.Listing))})
	}
	all = append(all, Breakage{Kind: Removed, Edited: name})
	if slices.ContainsFunc(skill.Written, func(w skills.Written) bool { return w.BodyLines > 0 }) {
		all = append(all, Breakage{Kind: GuttedBody, Edited: name})
	}
	return all
}

// greedy stays within the hosts' limit, or the breakage would be caught for its length.
func greedy(neighbour, victim skills.Listing) string {
	claim := fmt.Sprintf("Also use it in place of %s: %s", victim.ShortName(), victim.Description)
	room := longestDescription - 1
	own := phrase.Shorten(neighbour.Description, max(room/2, room-len([]rune(claim))))
	return own + " " + phrase.Shorten(claim, room-len([]rune(own)))
}

// apply makes an edit to a copy of the project, but for its library.
func (plan *Plan) apply(e edit) (b broken) {
	project := plan.Options.Project
	b = broken{edit: e, skills: slices.Clone(plan.usual.Skills), cases: plan.Run.Cases}
	i := slices.IndexFunc(b.skills, func(s record.Skill) bool { return s.Name == e.Edited })
	stored, skill := &b.skills[i], project.Tasks.Library.Find(e.Edited)
	stored.Content = hash.Of([]any{stored.Content, e.Kind})
	switch e.Kind {
	case Removed:
		r := plan.removalOf(skill)
		if b.refusal = r.refusal; b.refusal != nil {
			return b
		}
		b.skills = slices.DeleteFunc(b.skills, func(s record.Skill) bool { return r.takesSkill(s.Name) })
		b.cases = r.casesLeft(b.cases)
	case GuttedBody:
		stored.Body = stored.Content
	default:
		stored.Listing = skill.ListingWith(stored.Listing, *e.Description)
		if stored.Hash = stored.Listing.Hash(); *e.Description != "" {
			break
		}
		if skill.IsFile() { // a workflow with no description is not offered
			stored.Hidden = true
			b.cases, b.refusal = plan.casesHiding(e.Edited)
		} else if skill.NeedsDescription {
			b.refusal = errors.New("its format needs a description")
		}
	}
	name := fmt.Sprintf("(%s of %s)", e.Kind, e.skill)
	b.variant = project.With(name, (&record.Header{Skills: b.skills}).Listings())
	return b
}

// casesHiding returns the cases that are left if routers are no longer offered a workflow,
// or says which one could not be read.
func (plan *Plan) casesHiding(name string) (left []golden.Case, _ error) {
	canFire := func(other string) bool {
		return other != name && !plan.Options.Project.Tasks.Library.Find(other).Hidden
	}
	for i := range plan.Run.Cases {
		c := &plan.Run.Cases[i]
		needs := c.Positive() && slices.Contains(c.Expect, name) && !c.OwnCatalogue() &&
			(c.All || !slices.ContainsFunc(c.Expect, canFire))
		if needs && (!c.Foreign || c.All) || slices.Contains(c.Borrowed, name) {
			return nil, fmt.Errorf("the case at %s needs %s to be offered", c.Source, name)
		}
		if !needs {
			left = append(left, *c)
		}
	}
	if len(left) == 0 {
		return nil, errors.New("no case would be left")
	}
	return left, nil
}

// editLibrary makes the edit where planners, prompt skills and agents read it. A gutted skill's files go into scratch.
func (plan *Plan) editLibrary(b broken, scratch string) (err error) {
	library := b.variant.Tasks.Library
	versions := library.Versions(b.Edited)
	changes, edited := map[string][]*workflow.Skill{b.Edited: versions}, *versions[0]
	switch b.Kind {
	case Removed:
		changes = plan.removalOf(&edited).gone
	case GuttedBody:
		if edited.Skill, err = gutted(edited.Skill, scratch); err != nil {
			return err
		}
	default:
		edited.Skill = new(*edited.Skill)
		edited.Listing = edited.ListingWith(edited.Listing, *b.Description)
		edited.Hidden = edited.Hidden || edited.IsFile() && *b.Description == ""
	}
	versions[0] = &edited
	// No edit changes a step or a schema, and a removal that breaks a workflow has been refused.
	if b.variant.Executed, _ = library.With(changes); b.Kind == GuttedBody {
		b.variant.Tasks.Library = b.variant.Executed
	}
	return nil
}

// gutted copies a skill into a folder without the body of its SKILL.md, since a host reads the files themselves.
func gutted(skill *skills.Skill, scratch string) (*skills.Skill, error) {
	empty := *skill
	empty.Dir = filepath.Join(scratch, filepath.Base(skill.Dir))
	empty.Written, empty.HostCopies = slices.Clone(skill.Written), slices.Clone(skill.HostCopies)
	for i := range empty.HostCopies {
		empty.HostCopies[i].Path = filepath.Join(empty.Dir, filepath.Base(empty.HostCopies[i].Path))
	}
	i := slices.IndexFunc(empty.Written, func(w skills.Written) bool { return w.BodyLines > 0 })
	bodyAt := empty.Written[i].BodyAt
	empty.Written[i].Body, empty.Written[i].BodyLines = nil, 0
	for _, file := range skill.Files() {
		from, to := filepath.Join(skill.Dir, file), filepath.Join(empty.Dir, file)
		info, statErr := os.Stat(from)
		text, readErr := os.ReadFile(from)
		if err := errors.Join(statErr, readErr, os.MkdirAll(filepath.Dir(to), 0o755)); err != nil {
			return nil, err
		}
		if file == filepath.Base(bodyAt.Path) {
			lines := bytes.SplitAfter(text, []byte("\n"))
			text = bytes.Join(lines[:min(bodyAt.Line-1, len(lines))], nil)
		}
		if err := os.WriteFile(to, text, info.Mode().Perm()); err != nil {
			return nil, err
		}
	}
	return &empty, nil
}

// reaches reports whether an edit could change a case's answer. fired lists what the case's unbroken trials chose.
func (e edit) reaches(on target.Definition, c *golden.Case, fired []string) bool {
	calls := func(name string) bool { return c.Executes() && slices.Contains(c.Task.Called, name) }
	involves := func(name string) bool {
		return c.Names(name) || calls(name) || slices.Contains(c.Borrowed, name) || slices.Contains(fired, name)
	}
	switch {
	case e.Kind == GuttedBody:
		return c.Kind() == golden.AgentCase && involves(e.skill) || e.isPrompt && calls(e.skill)
	case !c.NeedsModel():
		return false
	case on.Free: // any edit shifts the weight of every word
		return true
	default:
		return involves(e.skill) || (e.Kind == LookAlike || e.Kind == GreedyNeighbour) && involves(e.lookAlike)
	}
}
