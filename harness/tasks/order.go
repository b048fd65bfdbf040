package tasks

import (
	"context"
	"fmt"
	"slices"

	"github.com/skilldrill/skilldrill/engine"
	"github.com/skilldrill/skilldrill/engine/durable"
	"github.com/skilldrill/skilldrill/engine/task"
	"github.com/skilldrill/skilldrill/engine/workflow"
	"github.com/skilldrill/skilldrill/harness/project"
	"github.com/skilldrill/skilldrill/harness/release/kept"
	"github.com/skilldrill/skilldrill/harness/release/stage"
	"github.com/skilldrill/skilldrill/harness/target"
	"github.com/skilldrill/skilldrill/internal/hash"
	"github.com/skilldrill/skilldrill/internal/problem"
)

// Submission is a task that somebody wants.
type Submission struct {
	engine.Request
	Audience stage.Audience
	Stubbed  bool // reach the declared stubs, and no real backend with side effects
}

// Prepared is a submission that has been checked, with the versions that it gets.
type Prepared struct {
	*durable.Order
	Definition *workflow.Workflow // nil when a planner is to choose
	Library    *workflow.Library
	Project    *project.Project // connected

	skills []*workflow.Skill
}

// Prepare checks a submission against the versions that are released to its audience. It stores nothing.
func (s *Service) Prepare(ctx context.Context, submission Submission) (*Prepared, error) {
	if _, err := modelOf(s.Project); err != nil {
		return nil, err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	where := s.defaultOpening()
	at, err := s.load(ctx, where)
	if err != nil {
		return nil, err
	}
	p := &Prepared{Project: at.project}
	var problems problem.List
	problems.Add(problem.Position{}, at.unreadable)
	p.Library, err = at.serve(at.versions.Stages.Canaries(submission.Audience.WithInput(submission.Input)))
	if problems.Add(problem.Position{}, err); submission.Stubbed && len(problems) == 0 {
		problems.Add(problem.Position{}, at.useStubs(&engine.Config{}))
	}
	if len(problems) == 0 {
		problems.Add(problem.Position{}, target.CheckTiers([]*target.Target{at.model}, at.versions.Own, nil))
	}
	if len(problems) > 0 {
		return nil, problems.Err()
	}
	submission.Profile = submission.Audience.Profile() // never from the input, which the user may have written
	if p.Definition, err = engine.New(engine.Config{Library: p.Library, Admission: s.controller}).Check(submission.Request); err != nil {
		return nil, durable.Refuse(err)
	}
	setting := durable.Setting{Environment: where.environment, Model: where.model, BaseURL: where.baseURL, Stubbed: submission.Stubbed}
	p.skills = withinReach(p.Library, submission.Name)
	if err := at.project.Targets().CheckSkillModels(p.skills); err != nil {
		return nil, err
	}
	setting.Private = anySensitive(p.skills)
	for _, skill := range p.skills {
		setting.Versions = append(setting.Versions, durable.Version(kept.KeyOf(skill)))
	}
	if p.Order, err = durable.NewOrder(submission.Request, setting); err != nil {
		return nil, durable.Refuse(err)
	}
	return p, nil
}

// withinReach lists the versions that a task may come to run: all, if a model may plan for it.
func withinReach(library *workflow.Library, name string) (reached []*workflow.Skill) {
	parts := library.Find(name).Parts()
	planned := name == "" || slices.ContainsFunc(parts, func(part *workflow.Skill) bool {
		return part.Inner != nil && slices.ContainsFunc(part.Inner.Program.Nodes, func(n task.Node) bool { return n.OnFailure == task.Replan })
	})
	var names []string
	for _, part := range parts {
		names = append(names, part.Name)
	}
	if slices.Sort(names); planned {
		names = library.Catalogue.Names()
	}
	for _, name := range slices.Compact(names) {
		for _, version := range library.Versions(name) {
			if !version.RoutedOnly() && (planned || slices.Contains(parts, version)) {
				reached = append(reached, version)
			}
		}
	}
	return reached
}

// engineFor returns an engine that can run exactly the versions of a setting.
func (s *Service) engineFor(ctx context.Context, setting durable.Setting) (*engine.Engine, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	at, err := s.load(ctx, openingOf(setting))
	if err != nil {
		return nil, err
	}
	key := hash.Of([]durable.Setting{setting})
	if known := at.engines[key]; known != nil {
		return known, nil
	}
	library, found, err := s.libraryOf(at, setting.Versions)
	if err != nil {
		return nil, err
	}
	s.keep(found) // a worker on another machine has had no copies
	config := at.project.EngineConfig(library)
	config.Admission, config.Programs, config.Live = s.controller, at.programs, !setting.Stubbed
	at.model.Serve(&config, at.limiter)
	if setting.Stubbed {
		err = at.useStubs(&config)
	}
	if err != nil {
		return nil, err
	}
	at.engines[key] = engine.New(config)
	return at.engines[key], nil
}

// libraryOf needs only the given versions to be sound, whatever has become of the rest of the project.
func (s *Service) libraryOf(at *loadedProject, versions []durable.Version) (*workflow.Library, []*workflow.Skill, error) {
	present, _ := at.serve(nil)
	chosen := map[string][]*workflow.Skill{}
	for _, skill := range present.Catalogue.Skills {
		if !present.Find(skill.Name).RoutedOnly() {
			chosen[skill.Name] = nil
		}
	}
	var found []*workflow.Skill
	for _, version := range versions {
		skill, err := s.find(at, kept.Key(version))
		if err != nil {
			return nil, nil, err
		}
		chosen[version.Name], found = append(chosen[version.Name], skill), append(found, skill)
	}
	return present.ForStoredTask(chosen), found, nil
}

func (s *Service) find(at *loadedProject, key kept.Key) (*workflow.Skill, error) {
	if own := at.versions.OwnCopy(key); own != nil {
		return own, nil
	}
	for _, shelf := range []kept.Shelf{at.versions.Stages.Shelf, s.shelf} {
		if skill, err := shelf.Open(key); err == nil {
			return skill, nil
		}
	}
	for _, own := range at.versions.Own.Versions(key.Name) {
		if own.EarlierContent() == key.Content {
			return own, nil
		}
	}
	return nil, fmt.Errorf("it started with %s (content %s), which is neither in the project, nor released, nor kept in %s; bring that version back, or cancel the task", key, key.Content, s.shelf.Dir)
}
