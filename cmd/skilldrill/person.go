package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"golang.org/x/term"

	"github.com/skilldrill/skilldrill/engine/durable"
	"github.com/skilldrill/skilldrill/engine/task"
	"github.com/skilldrill/skilldrill/engine/workflow"
	"github.com/skilldrill/skilldrill/harness/tasks"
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
		if definition != nil && !slices.Contains(definition.Paths(), task.WrittenPath(step)) {
			return nil, fmt.Errorf("--approve: there is no step %q%s", step, problem.Suggest(step, definition.Paths()))
		}
	}
	return &person{world: w, name: name, approved: slices.Clone(approved)}, nil
}

func (p *person) attend(ctx context.Context, service *tasks.Service, running *durable.Task) (*durable.Task, error) {
	var typed <-chan string
	var items []string // those that were approved by their loop's name
	for question := running.Question(); question != nil; question = running.Question() {
		decision := durable.Decision{Answer: task.Approve, Question: question.ID, By: p.name}
		var err error
		due, loop := question.Reason == task.ApprovalDue, task.WrittenPath(question.Step)
		if i := slices.Index(p.approved, question.Step); due && i >= 0 {
			p.approved = slices.Delete(p.approved, i, i+1)
		} else if due && slices.Contains(p.approved, loop) && !slices.Contains(items, question.Step) {
			items = append(items, question.Step)
		} else {
			if file, ok := p.stdin.(*os.File); !ok || !term.IsTerminal(int(file.Fd())) {
				break
			}
			if typed == nil {
				typed = p.lines()
			}
			_ = reports.WriteQuestion(p.stderr, question)
			select {
			case <-ctx.Done():
				return p.interrupt(context.WithoutCancel(ctx), service, running)
			case line, open := <-typed:
				if !open {
					return running, nil
				}
				err = readAnswer(line, &decision)
			}
		}
		if err == nil {
			_, err = service.Decide(ctx, running.Order.ID, decision)
		}
		if _, refused := errors.AsType[durable.Refusal](err); refused {
			p.complain("error", err)
		} else if err != nil {
			return nil, err
		}
		if running, err = service.Resume(ctx, running.Order.ID); err != nil {
			return nil, err
		}
	}
	return running, nil
}

// interrupt cancels a task at its question, and runs its undos. One that is being undone keeps its question.
func (p *person) interrupt(ctx context.Context, service *tasks.Service, running *durable.Task) (*durable.Task, error) {
	if running.EndsAs() != "" {
		return running, nil
	}
	if _, err := service.Cancel(ctx, running.Order.ID, p.name, "interrupted"); err != nil {
		return nil, err
	}
	return service.Resume(ctx, running.Order.ID)
}

// readAnswer takes an answer, and after it any JSON that is to stand for the step's result.
func readAnswer(line string, to *durable.Decision) (err error) {
	answer, given, _ := strings.Cut(strings.TrimSpace(line), " ")
	if to.Answer = task.Answer(strings.ToLower(answer)); given != "" {
		if to.Data, err = jsonvalue.Decode([]byte(given)); err != nil {
			return durable.Refuse(fmt.Errorf("only JSON may follow the answer: %w", err))
		}
	}
	return nil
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
