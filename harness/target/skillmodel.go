package target

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"sync"

	"github.com/skilldrill/skilldrill/engine/executor"
	"github.com/skilldrill/skilldrill/engine/failure"
	"github.com/skilldrill/skilldrill/engine/model/providers"
	"github.com/skilldrill/skilldrill/engine/workflow"
	"github.com/skilldrill/skilldrill/internal/problem"
)

// forSkill returns the model that a prompt skill asks for, where this target would otherwise answer.
// A manifest gives only a name and settings, so it cannot send a key anywhere new.
func (t *Target) forSkill(choice executor.ModelChoice) (*Target, error) {
	if t.config == nil || choice.Name == "" && !t.Prompts {
		return nil, errors.New("it needs a language model, and none is set")
	}
	c, name := *t.config, cmp.Or(choice.Name, t.Name)
	if err := c.checkLanguageModel(name); err != nil {
		return nil, err
	}
	entry, isEntry := c.Entries[name]
	settings := map[string]json.RawMessage{}
	maps.Copy(settings, entry.Settings)
	maps.Copy(settings, choice.Settings)
	if len(settings) > 0 {
		entry.Settings = settings
	}
	c.Entries = map[string]Entry{name: entry}
	// --base-url and its key hold for another model only if the same provider is spoken to there.
	sharesEndpoint := !isEntry && c.Flags.BaseURL != "" && t.Endpoint != nil &&
		providers.For(t.Endpoint.API, t.Name).Prefix == providers.For("", name).Prefix
	if name != t.Name && !sharesEndpoint {
		c.Flags.BaseURL, c.Flags.APIKeyEnv = "", ""
	}
	var problems problem.List
	return c.define(languageKind(), name, &problems), problems.Err()
}

func (c *Config) checkLanguageModel(name string) error {
	if k := c.kindOf(name); k != nil && k.traits.Prompts {
		return nil
	}
	return fmt.Errorf("%q is not a language model; name one of the project file, or one such as openai:NAME%s",
		name, problem.Suggest(name, c.Known()))
}

// CheckSkillModels finds the prompt skills that name a model which does not exist.
func (c *Config) CheckSkillModels(skills []*workflow.Skill) error {
	var problems problem.List
	for _, skill := range skills {
		if choice := skill.Executor.ModelChoice(); choice != nil && choice.Name != "" {
			problems.Add(skill.Executor.At, c.checkLanguageModel(choice.Name))
		}
	}
	return problems.Err()
}

// skillModels are the sessions of the models that prompt skills ask for, each opened on first use.
type skillModels struct {
	mu     sync.Mutex
	opened map[string]*session // by the hash of the definition
}

// open shares the caps, recordings and faults of the options, and their limiter if the model is the target's.
func (m *skillModels) open(t *Target, choice executor.ModelChoice, options Options) (*session, error) {
	own, err := t.forSkill(choice)
	if err == nil && !options.Offline {
		err = own.CheckCallable(0)
	}
	if err == nil && own.Prices == nil && options.Budget.capsCost() {
		err = fmt.Errorf("a cost cap needs prices, and model %s has none in the project file", own.Name)
	}
	if err != nil {
		return nil, fmt.Errorf("the skill's model: %w", err)
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	if known := m.opened[own.Hash()]; known != nil {
		return known, nil
	}
	if own.Name != t.Name {
		options.Limiter = nil
	}
	s, err := own.connected(options)
	if err == nil {
		s.prompter, err = s.newPrompter()
	}
	if err != nil {
		return nil, err
	}
	if m.opened == nil {
		m.opened = map[string]*session{}
	}
	if own.Name != t.Name {
		s.prompter.skillModel = own
	}
	m.opened[own.Hash()] = s
	return s, nil
}

func (m *skillModels) close(usage *Usage) (err error) {
	for _, s := range m.opened {
		err = errors.Join(err, s.Close(usage))
	}
	return err
}

// ownModel answers a skill's prompts in a run, where they are counted and recorded with the rest of its task's.
func (r *taskRunner) ownModel(choice executor.ModelChoice) executor.Model {
	s := r.session
	if own, err := s.forSkill(choice); err == nil && own.Hash() == s.Hash() {
		return r
	}
	open := sync.OnceValues(func() (*session, error) { return s.skillModels.open(s.Target, choice, s.options) })
	return modelFunc(func(ctx context.Context, prompt string, private bool) (string, *failure.Failure) {
		own, err := open()
		if err != nil {
			return "", failure.New(failure.Misconfigured, "%v", err)
		}
		return r.complete(ctx, own, prompt, private)
	})
}

type modelFunc func(ctx context.Context, prompt string, private bool) (string, *failure.Failure)

func (f modelFunc) Complete(ctx context.Context, prompt string, private bool) (string, *failure.Failure) {
	return f(ctx, prompt, private)
}
