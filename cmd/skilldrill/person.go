package main

import (
	"bufio"
	"context"
	"fmt"
	"os"
	"slices"
	"strings"

	"golang.org/x/term"

	"github.com/skilldrill/skilldrill/engine"
	"github.com/skilldrill/skilldrill/engine/task"
	"github.com/skilldrill/skilldrill/engine/workflow"
	"github.com/skilldrill/skilldrill/internal/jsonvalue"
	"github.com/skilldrill/skilldrill/internal/problem"
	"github.com/skilldrill/skilldrill/reports"
)

// person answers a task's questions: from --approve, or at the terminal if there is one.
type person struct {
	*world
	name     string
	approved []string
}

func newPerson(w *world, name string, approved []string, definition *workflow.Workflow) (*person, error) {
	for _, step := range approved {
		if definition != nil && !slices.Contains(definition.Paths(), step) {
			return nil, fmt.Errorf("--approve: there is no step %q%s", step, problem.Suggest(step, definition.Paths()))
		}
	}
	return &person{world: w, name: name, approved: slices.Clone(approved)}, nil
}

func (p *person) attend(ctx context.Context, running *engine.Task) {
	var typed <-chan string
	for question := running.Question(); question != nil; question = running.Question() {
		if i := slices.Index(p.approved, question.Step); i >= 0 && question.Reason == task.ApprovalDue {
			p.approved = slices.Delete(p.approved, i, i+1)
			_ = running.Decide(ctx, task.Approve, p.name, nil) // an approval that is due always takes it
			continue
		}
		if file, ok := p.stdin.(*os.File); !ok || !term.IsTerminal(int(file.Fd())) {
			return
		}
		if typed == nil {
			typed = p.lines()
		}
		_ = reports.WriteQuestion(p.stderr, question)
		select {
		case <-ctx.Done():
			running.Cancel(ctx)
		case line, open := <-typed:
			if !open {
				return
			}
			if err := p.decide(ctx, running, line); err != nil {
				p.complain("error", err)
			}
		}
	}
}

// decide takes an answer, and after it any JSON that is to stand for the step's result.
func (p *person) decide(ctx context.Context, running *engine.Task, line string) (err error) {
	answer, given, _ := strings.Cut(strings.TrimSpace(line), " ")
	var data any
	if given != "" {
		if data, err = jsonvalue.Decode([]byte(given)); err != nil {
			return fmt.Errorf("only JSON may follow the answer: %w", err)
		}
	}
	return running.Decide(ctx, task.Answer(strings.ToLower(answer)), p.name, data)
}

// lines reads in the background, so that Ctrl-C is not stuck behind a read.
func (p *person) lines() <-chan string {
	lines := make(chan string)
	go func() {
		defer close(lines)
		for scanner := bufio.NewScanner(p.stdin); scanner.Scan(); {
			lines <- scanner.Text()
		}
	}()
	return lines
}
