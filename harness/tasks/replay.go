package tasks

import (
	"context"
	"errors"
	"fmt"

	"github.com/skilldrill/skilldrill/engine"
	"github.com/skilldrill/skilldrill/engine/durable"
	"github.com/skilldrill/skilldrill/engine/route/tiers"
	"github.com/skilldrill/skilldrill/engine/task"
	"github.com/skilldrill/skilldrill/engine/workflow"
	"github.com/skilldrill/skilldrill/harness/project"
	"github.com/skilldrill/skilldrill/harness/tasks/taskview"
)

// Replay runs a task again in memory, with the replies, plans and decisions of its journal. It stores and sends nothing.
func (s *Service) Replay(ctx context.Context, t *durable.Task, current bool) (*taskview.Replay, error) {
	config, err := s.offlineConfig(ctx, t, current)
	if err != nil {
		return nil, err
	}
	replay, _, err := playBack(ctx, config, t)
	if err == nil {
		replay.Current = current
	}
	return replay, err
}

// playBack also returns the step that asked each question that was answered.
func playBack(ctx context.Context, config engine.Config, t *durable.Task) (_ *taskview.Replay, askers []string, err error) {
	recording := t.Recording()
	switch {
	case t.Summary.Runnable():
		err = errors.New("it has not ended, and waits for nobody")
	case recording.CutShort:
		err = errors.New("it was cancelled while it ran, and that moment cannot be played back")
	case recording.Workflow == "" && len(recording.Plans) == 0:
		err = errors.New("it never got a plan, so there is nothing to play back")
	}
	if err != nil {
		return nil, nil, durable.Refuse(fmt.Errorf("task %s: %w", t.Order.ID, err))
	}
	again, answers := engine.PlayBack(ctx, config, t.Order.Request(), recording), recording.Answers
	var refused []taskview.Difference
	for _, act := range t.Acts {
		switch question := again.Question(); {
		case act.At.Before(recording.Planned): // a retry of the planning, whose last reply is the one recorded
		case act.Action == string(task.Cancel):
			again.Cancel(ctx)
		case act.Action == string(task.Expire):
			err = again.Decide(ctx, engine.Expire, act.By, nil)
		case act.Action == string(task.Reopen):
			err = again.GoOnFrom(ctx, act.Step)
		case question == nil || question.Step != act.Step || len(answers) == 0:
			err = errors.New("the step is not waiting for an answer")
		default:
			err = again.Decide(ctx, answers[0].Answer, act.By, answers[0].Data)
			answers, askers = answers[1:], append(askers, act.Step)
		}
		if err != nil {
			refused = append(refused, taskview.Difference{Step: act.Step, What: again.Mask(fmt.Sprintf("the recorded %s no longer applies: %v", act.Action, err))})
			break
		}
	}
	found := append(differences(t.Task, again), refused...)
	return &taskview.Replay{ID: t.Order.ID, Recorded: t.State(), State: again.State(), Same: len(found) == 0, Differences: found}, askers, ctx.Err()
}

// offlineConfig connects the project, which lists the tools of its MCP servers, only if its files are not enough.
func (s *Service) offlineConfig(ctx context.Context, t *durable.Task, current bool) (engine.Config, error) {
	configAt := func(at *loadedProject) (engine.Config, error) {
		if current {
			return at.replayConfig(at.versions.Own, t.Order.Model), errors.Join(at.unreadable, runnable(at, t.Trace().Workflow))
		}
		library, _, err := s.libraryOf(at, t.Order.Versions)
		return at.replayConfig(library, t.Order.Model), err
	}
	flags := s.options.Flags
	flags.Environment = t.Order.Environment
	p, err := project.Open(flags, s.options.Getenv)
	if err != nil {
		return engine.Config{}, durable.Refuse(err)
	}
	at := &loadedProject{project: p, stop: func() {}}
	defer at.close()
	at.reread(s.options.Programs)
	if config, err := configAt(at); err == nil {
		return config, nil
	}
	if err := p.Connect(ctx); err != nil {
		return engine.Config{}, err
	}
	at.reread(s.options.Programs)
	config, err := configAt(at)
	if err != nil && current {
		err = durable.Refuse(err)
	}
	return config, err
}

// runnable leaves a workflow that is gone for the replay to report.
func runnable(at *loadedProject, name string) error {
	if skill := at.versions.Own.Find(name); skill != nil {
		_, err := at.versions.Own.Alone(skill, false)
		return err
	}
	return nil
}

// replayConfig hides what the task's model hides, so that a plan that was refused is refused again.
func (at *loadedProject) replayConfig(library *workflow.Library, model string) engine.Config {
	config := at.project.EngineConfig(library)
	if library != nil {
		config.Hidden = tiers.Hider(at.project.Targets().Entries[model].Tiers, library.TieredListings())
	}
	return config
}
