package tasks

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/skilldrill/skilldrill/engine"
	"github.com/skilldrill/skilldrill/engine/durable"
	"github.com/skilldrill/skilldrill/engine/task"
	"github.com/skilldrill/skilldrill/golden"
	"github.com/skilldrill/skilldrill/internal/jsonvalue"
)

// settle fills in what the case expects. The output is that of the case's own run, so it holds nothing that was
// worked out from a sensitive value; and of two runs, so that it holds nothing that follows from a task's id.
func (c *writtenCase) settle(ctx context.Context, config engine.Config, t *durable.Task) ([]byte, error) {
	one, _, err := c.try(ctx, config)
	if err != nil {
		return nil, err
	}
	other, _, err := c.try(ctx, config)
	if err != nil {
		return nil, err
	}
	trace := t.Trace()
	c.Expect = map[string]any{"state": string(trace.State)}
	if steps := stepsTaken(trace); len(steps) > 0 {
		c.Expect["steps"] = steps
	}
	if trace.Degraded {
		c.Expect["degraded"] = true
	}
	if report := trace.Failure; report != nil {
		c.Expect["failure"] = map[string]string{"step": report.Step, "kind": string(report.Kind)}
	}
	if output, whole := common(one.Output(), other.Output()); output != nil && whole {
		c.Expect["output_exact"] = output
	} else if output != nil {
		c.Expect["output"] = output
	}
	_, mismatches, err := c.try(ctx, config)
	if err != nil {
		return nil, err
	} else if len(mismatches) > 0 {
		return nil, fmt.Errorf("with stubs, and made-up values for any sensitive ones, %s", strings.Join(mismatches, "; "))
	}
	return c.file()
}

func stepsTaken(trace *engine.Trace) (taken []string) {
	for _, step := range trace.Steps {
		if slices.Contains([]task.NodeKind{task.SkillNode, task.ApprovalNode}, step.Kind) && step.Status != task.StepSkipped && step.ID == outermost(step.ID) {
			taken = append(taken, step.ID)
		}
	}
	return taken
}

// common returns the part that two values share, or nil.
func common(a, b any) (_ any, whole bool) {
	if len(jsonvalue.Diff(a, b, false, 0)) == 0 {
		return a, true
	}
	fields, _ := a.(map[string]any)
	others, _ := b.(map[string]any)
	shared := map[string]any{}
	for name, field := range fields {
		if part, whole := common(field, others[name]); part != nil || whole {
			shared[name] = part
		}
	}
	if len(shared) == 0 {
		return nil, false
	}
	return shared, false
}

func (c *writtenCase) file() ([]byte, error) {
	var text bytes.Buffer
	encoder := yaml.NewEncoder(&text)
	encoder.SetIndent(2)
	err := errors.Join(encoder.Encode(map[string]any{"cases": []*writtenCase{c}}), encoder.Close())
	return text.Bytes(), err
}

// try reads the case back from a file as a run would, and performs it with no backend within reach.
func (c *writtenCase) try(ctx context.Context, config engine.Config) (_ *engine.Task, mismatches []string, _ error) {
	dir, err := os.MkdirTemp("", "skilldrill-case-")
	if err != nil {
		return nil, nil, err
	}
	defer os.RemoveAll(dir)
	path := filepath.Join(dir, "cases.yaml")
	text, err := c.file()
	if err := errors.Join(err, os.WriteFile(path, text, 0o600)); err != nil {
		return nil, nil, err
	}
	suite, err := golden.Load(config.Library.Catalogue, path)
	if err == nil {
		err = suite.Bind(config.Library, func(string) string { return "" })
	}
	if err != nil {
		return nil, nil, errors.New(strings.ReplaceAll(err.Error(), dir+string(filepath.Separator), ""))
	}
	performance := suite.Cases[0].Task.NewTrial(false)
	t := engine.DryRun(ctx, config, performance.Request(1))
	if err := performance.AnswerQuestions(ctx, t); err != nil {
		return nil, nil, err
	}
	return t, performance.Mismatches(t, t.Trace()), nil
}
