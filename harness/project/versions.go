package project

import (
	"fmt"
	"slices"
	"strings"

	"github.com/skilldrill/skilldrill/engine/workflow"
	"github.com/skilldrill/skilldrill/harness/release/kept"
	"github.com/skilldrill/skilldrill/harness/release/stage"
	"github.com/skilldrill/skilldrill/internal/problem"
	"github.com/skilldrill/skilldrill/skills"
)

// Versions are all the versions of a project's skills: its own files, and those that were released.
// It is not safe for concurrent use.
type Versions struct {
	Own    *workflow.Library
	Stages *stage.File

	project *Project
	unsound error // of the workflows in Own
	opened  map[kept.Key]*workflow.Skill
}

// LoadVersions reads them. Its error holds the files that could not be read; the result is never nil.
func (p *Project) LoadVersions() (*Versions, error) {
	own, problems, unsound := p.readLibrary()
	v, err := p.versionsOf(own, unsound)
	problems.Add(problem.Position{}, err)
	if files, _ := stage.Environments(p.Dir); len(files) > 0 {
		problems.Add(problem.Position{}, p.NeedEnvironment()) // or a task would run the project's files, past every release
	}
	return v, problems.Err()
}

func (p *Project) versionsOf(own *workflow.Library, unsound error) (*Versions, error) {
	stages, err := stage.Read(p.Dir, p.Environment)
	if err != nil {
		clear(stages.Skills)
	}
	for name := range stages.Skills {
		for _, skill := range own.Versions(name) {
			stages.Recognise(skill)
		}
	}
	return &Versions{Own: own, Stages: stages, project: p, unsound: unsound, opened: map[kept.Key]*workflow.Skill{}}, err
}

// Open returns a released version from its kept copy, and any other from the project.
func (v *Versions) Open(key kept.Key) (skill *workflow.Skill, err error) {
	if v.opened[key] != nil {
		return v.opened[key], nil
	}
	if found := v.Stages.Skills[key.Name].Find(key.Content); found.Stage == stage.Trial || found.Content != key.Content {
		if own := v.OwnCopy(key); own != nil {
			return own, nil
		}
	}
	_ = v.project.Store().Prepare() // kept programs run from there, and say so if they cannot
	v.opened[key], err = v.Stages.Shelf.Open(key)
	return v.opened[key], err
}

// Offer lets stages that are yet to be saved name a version that is yet to be kept.
func (v *Versions) Offer(skill *workflow.Skill) { v.opened[kept.KeyOf(skill)] = skill }

// IsRoutedOnly reports whether the project has the skill, and nothing of it to execute.
func (v *Versions) IsRoutedOnly(name string) bool {
	own := v.Own.Find(name)
	return own != nil && own.RoutedOnly()
}

// OwnCopy returns the project's own skill of that content, or nil.
func (v *Versions) OwnCopy(key kept.Key) *workflow.Skill {
	for _, skill := range v.Own.Versions(key.Name) {
		if skill.Content() == key.Content {
			return skill
		}
	}
	return nil
}

// Resolve finds SKILL@VERSION, or the project's highest version for a bare name. A version may also be a stage.
func (v *Versions) Resolve(written string) (*workflow.Skill, error) {
	name, label := written, ""
	if at := strings.LastIndex(written, "@"); at > 0 && v.Own.Catalogue.Find(written) == nil {
		name, label = written[:at], written[at+1:]
	}
	name, err := v.Name(name)
	if err != nil {
		return nil, err
	}
	matches := func(key kept.Key) bool {
		return label == "" || key.Version != "" && skills.CompareVersions(key.Version, label) == 0 || len(label) >= 6 && strings.HasPrefix(key.Content, label)
	}
	var labels []string
	for _, skill := range v.Own.Versions(name) {
		if labels = append(labels, kept.KeyOf(skill).Label()); matches(kept.KeyOf(skill)) {
			return skill, nil
		}
	}
	for _, one := range v.Stages.Skills[name].All() {
		if labels = append(labels, one.Label()); label != "" && (matches(one.Key) || label == string(one.Stage)) {
			return v.Open(one.Key)
		}
	}
	if len(labels) == 0 || label == "" {
		return nil, fmt.Errorf("unknown skill %q%s", name, problem.Suggest(name, v.Own.Catalogue.Names()))
	}
	return nil, fmt.Errorf("%s has no version %q; it has %s", name, label, strings.Join(slices.Compact(slices.Sorted(slices.Values(labels))), ", "))
}

// use puts each version of --use first.
func (v *Versions) use(chosen map[string][]*workflow.Skill) error {
	var problems problem.List
	for _, written := range v.project.flags.Use {
		skill, err := v.Resolve(written)
		if err != nil {
			problems.Addf(problem.Position{}, "--use: %v", err)
			continue
		}
		others, replaced := chosen[skill.Name]
		if !replaced {
			others = v.Own.Versions(skill.Name)
		}
		chosen[skill.Name] = append([]*workflow.Skill{skill}, others...)
	}
	return problems.Err()
}

// withReleased adds the older released versions of each skill whose version some step constrains.
func (p *Project) withReleased(own *workflow.Library, unsound error) (*workflow.Library, error) {
	v, err := p.versionsOf(own, unsound)
	problems := problem.Of(err)
	chosen := map[string][]*workflow.Skill{}
	for _, name := range v.Stages.Names() {
		if own.Catalogue.Find(name) != nil && own.Pinned(name) {
			chosen[name] = v.withOlder(name, &problems)
		}
	}
	problems.Add(problem.Position{}, v.use(chosen))
	if len(chosen) > 0 {
		own, unsound = own.With(chosen)
	}
	return own, problem.Of(problems, unsound).Err()
}

func (v *Versions) withOlder(name string, problems *problem.List) []*workflow.Skill {
	versions := v.Own.Versions(name)
	for _, one := range v.Stages.Skills[name].All() {
		known := slices.ContainsFunc(versions, func(s *workflow.Skill) bool { return skills.CompareVersions(s.Version, one.Version) == 0 })
		if known || one.Stage == stage.RolledBack || skills.CompareVersions(one.Version, versions[0].Version) > 0 {
			continue
		}
		skill, err := v.Open(one.Key)
		if problems.Add(problem.Position{}, err); err == nil {
			versions = append(versions, skill)
		}
	}
	slices.SortStableFunc(versions, func(a, b *workflow.Skill) int { return skills.CompareVersions(b.Version, a.Version) })
	return versions
}

// Serve returns what real tasks run under some stages, for a request that gets the named canaries.
// Once anything is promoted, a workflow that does not fit those versions refuses only its own tasks.
func (v *Versions) Serve(stages *stage.File, canaries []string) (*workflow.Library, error) {
	chosen := map[string][]*workflow.Skill{}
	if v.project.Release.OnlyPromoted {
		for _, name := range v.Own.Catalogue.Names() {
			chosen[name] = nil
		}
	}
	var problems problem.List
	for name, staged := range stages.Skills {
		chosen[name] = nil
		for _, key := range v.Lineup(name, staged, slices.Contains(canaries, name)) {
			skill, err := v.Open(key)
			if problems.Add(problem.Position{}, err); err == nil {
				chosen[name] = append(chosen[name], skill)
			}
		}
	}
	if problems.Add(problem.Position{}, v.use(chosen)); len(chosen) == 0 {
		return v.Own, problem.Of(problems, v.unsound).Err()
	}
	library, _ := v.Own.With(chosen)
	return library, problems.Err()
}

// Lineup is stage.Skill.Lineup, under the project's settings.
func (v *Versions) Lineup(name string, staged *stage.Skill, inCanary bool) []kept.Key {
	if v.project.Release.OnlyPromoted {
		return staged.Lineup(nil, inCanary)
	}
	return staged.Lineup(v.Own.Versions(name), inCanary)
}
