package tasks

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/skilldrill/skilldrill/engine"
	"github.com/skilldrill/skilldrill/engine/admission"
	"github.com/skilldrill/skilldrill/engine/durable"
	"github.com/skilldrill/skilldrill/engine/executor"
	"github.com/skilldrill/skilldrill/engine/workflow"
	"github.com/skilldrill/skilldrill/harness/project"
	"github.com/skilldrill/skilldrill/harness/target"
	"github.com/skilldrill/skilldrill/internal/hash"
)

// reread is how soon a long-lived process follows a promotion, a rollback or an edit.
const reread = 2 * time.Second

// opening is the part of a task's setting that decides how the project is opened.
type opening struct{ environment, model, baseURL string }

func openingOf(setting durable.Setting) opening {
	return opening{environment: setting.Environment, model: setting.Model, baseURL: setting.BaseURL}
}

// loadedProject is the project as opened in one way. The service's lock guards it.
type loadedProject struct {
	project *project.Project
	model   *target.Target
	limiter *admission.Limiter
	stubs   *engine.Config // nil until a task wants them; only its Stub and Model are set
	stop    func()

	read       time.Time
	versions   *project.Versions
	unreadable error
	contents   string // a hash of the project's own versions
	programs   *executor.Programs
	served     map[string]*workflow.Library // by the canaries that it has
	engines    map[string]*engine.Engine    // by a hash of the setting
}

func (s *Service) load(ctx context.Context, where opening) (*loadedProject, error) {
	at := s.loaded[where]
	if at == nil {
		// Whoever can write to the store must not get to choose what a worker runs.
		if target.SpellsRouter(where.model) && where.model != s.defaultOpening().model {
			return nil, fmt.Errorf("the task was started with --model %q; give the same here, or name the router in the project file", where.model)
		}
		flags := s.options.Flags
		flags.Environment, flags.DefaultModels, flags.BaseURL = where.environment, []string{where.model}, where.baseURL
		if where.baseURL != s.options.BaseURL || where.baseURL == "" && where.model != s.defaultOpening().model {
			flags.APIKeyEnv = "" // it was named for another endpoint
		}
		p, err := project.Open(flags, s.options.Getenv)
		if err != nil {
			return nil, err
		}
		at = &loadedProject{project: p, stop: func() {}}
		if at.model, err = modelOf(p); err == nil {
			err = p.Connect(context.WithoutCancel(ctx))
		}
		if err != nil {
			at.close()
			return nil, err
		}
		at.limiter, s.loaded[where] = at.model.NewLimiter(), at
	}
	if time.Since(at.read) > reread {
		at.reread(s.options.Programs)
	}
	return at, nil
}

// modelOf returns the project's first target that is no mere ranker, or else its first. After an error, it is an empty one.
func modelOf(p *project.Project) (*target.Target, error) {
	models, err := p.Models()
	if err != nil {
		return &target.Target{}, err
	}
	return models[max(slices.IndexFunc(models, func(t *target.Target) bool { return !t.Ranks }), 0)], nil
}

func (s *Service) defaultOpening() opening {
	model, _ := modelOf(s.Project) // Prepare reports it
	return opening{environment: s.Project.Environment, model: model.Name, baseURL: s.options.BaseURL}
}

func (at *loadedProject) reread(newPrograms func() *executor.Programs) {
	at.versions, at.unreadable = at.project.LoadVersions()
	var contents []string
	for _, name := range at.versions.Own.Catalogue.Names() {
		for _, skill := range at.versions.Own.Versions(name) {
			if skill.Executor.IsProgram() {
				contents = append(contents, skill.Content())
			}
		}
	}
	if hash := hash.Of(contents); hash != at.contents { // a program that was built before is not the edited one
		at.contents, at.programs = hash, newPrograms()
	}
	at.read, at.served, at.engines = time.Now(), map[string]*workflow.Library{}, map[string]*engine.Engine{}
}

func (at *loadedProject) serve(canaries []string) (library *workflow.Library, err error) {
	key := strings.Join(canaries, "\x00")
	if library = at.served[key]; library == nil {
		if library, err = at.versions.Serve(at.versions.Stages, canaries); err == nil {
			at.served[key] = library
		}
	}
	return library, err
}

// useStubs points an engine at the declared stubs, and at no real backend with side effects.
func (at *loadedProject) useStubs(config *engine.Config) error {
	if at.stubs == nil {
		declared, err := at.project.LoadStubs(at.versions.Own.Catalogue)
		if err != nil {
			return err
		}
		var stubbed engine.Config
		if at.stop, err = target.StartStubs(declared, &stubbed); err != nil {
			return err
		}
		at.stubs = &stubbed
	}
	config.OwnModel = func(executor.ModelChoice) executor.Model { return at.stubs.Model }
	if config.Stub = at.stubs.Stub; config.Model == nil {
		config.Model = at.stubs.Model
	}
	return nil
}

func (at *loadedProject) close() {
	at.stop()
	at.project.Close()
}
