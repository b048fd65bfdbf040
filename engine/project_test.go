package engine_test

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/skilldrill/skilldrill/engine"
	"github.com/skilldrill/skilldrill/engine/durable/conformance"
	"github.com/skilldrill/skilldrill/engine/executor"
	"github.com/skilldrill/skilldrill/engine/failure"
	"github.com/skilldrill/skilldrill/engine/task"
	"github.com/skilldrill/skilldrill/engine/workflow"
)

type object = map[string]any

// patience is far longer than anything that a spec waits for.
const patience = 20 * time.Second

// Parts of manifests.
const (
	reads      = conformance.Reads
	writes     = conformance.Writes
	production = conformance.Production
	retried    = conformance.Retried
)

// project is a user's skills and workflows. Its skills note their calls.
type project struct {
	engine.Config
	files     conformance.Files
	workflows int

	mu     sync.Mutex
	called []string
}

// newProject has the skills echo, which gives its input, and broken, which fails.
func newProject() *project { return projectIn(GinkgoT().TempDir()) }

func projectIn(dir string) *project {
	p := &project{files: conformance.Files{Dir: dir}, Config: engine.Config{Live: true, Functions: map[string]executor.Func{}}}
	return p.skill("echo", echo, reads).skill("broken", failing(failure.SkillError), reads)
}

func echo(_ context.Context, input object) (any, error) { return input, nil }

func giving(data any) executor.Func {
	return func(context.Context, object) (any, error) { return data, nil }
}

func failing(kind failure.Kind) executor.Func {
	return func(context.Context, object) (any, error) {
		return nil, &executor.FuncError{Kind: kind, Err: errors.New("no")}
	}
}

func hanging(ctx context.Context, _ object) (any, error) {
	<-ctx.Done()
	return nil, ctx.Err()
}

// inTurn answers with each in turn, and then keeps to the last.
func inTurn[T any](answers ...T) func() T {
	var mu sync.Mutex
	return func() T {
		mu.Lock()
		defer mu.Unlock()
		next := answers[0]
		answers = answers[min(1, len(answers)-1):]
		return next
	}
}

func (p *project) manifest(name string, keys ...string) *project {
	p.files.Manifest(name, keys...)
	return p
}

func (p *project) note(name string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.called = append(p.called, name)
}

func (p *project) calls() []string {
	p.mu.Lock()
	defer p.mu.Unlock()
	return slices.Clone(p.called)
}

func (p *project) skill(name string, function executor.Func, keys ...string) *project {
	p.Functions[name] = func(ctx context.Context, input object) (any, error) {
		p.note(name)
		return function(ctx, input)
	}
	return p.manifest(name, append(keys, "executor: {function: "+name+"}")...)
}

// backend is a loopback server that answers with each status in turn.
type backend struct {
	*httptest.Server
	mu   sync.Mutex
	keys []string // the Idempotency-Key of each request
}

func serve(statuses ...int) *backend {
	b, status := &backend{}, inTurn(statuses...)
	b.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		b.mu.Lock()
		b.keys = append(b.keys, r.Header.Get("Idempotency-Key"))
		b.mu.Unlock()
		w.WriteHeader(status())
		fmt.Fprint(w, `{"ok": true}`)
	}))
	DeferCleanup(b.Close)
	return b
}

func (b *backend) requests() []string {
	b.mu.Lock()
	defer b.mu.Unlock()
	return slices.Clone(b.keys)
}

func (p *project) http(name, url string, keys ...string) *project {
	return p.manifest(name, append(keys, fmt.Sprintf("executor: {http: {url: %q}}", url))...)
}

// workflow adds a file. Lines that start with a dash are its steps.
func (p *project) workflow(name string, lines ...string) *project {
	p.workflows++
	p.files.WriteWorkflow(fmt.Sprint(p.workflows), name, lines...)
	return p
}

func (p *project) engine() *engine.Engine {
	GinkgoHelper()
	p.Library = p.files.Library(workflow.DefaultPolicy())
	return engine.New(p.Config)
}

func request(name string, inputs ...object) engine.Request {
	input := object{}
	for _, fields := range inputs {
		maps.Copy(input, fields)
	}
	return engine.Request{Name: name, Input: input, SkipWaits: true}
}

func (p *project) start(name string, input ...object) *engine.Task {
	GinkgoHelper()
	return p.engine().Start(context.Background(), request(name, input...))
}

// run starts a workflow of these lines.
func (p *project) run(lines ...string) *engine.Task {
	GinkgoHelper()
	return p.workflow("main", lines...).start("main")
}

func answer(t *engine.Task, answer task.Answer) {
	GinkgoHelper()
	Expect(t.Decide(context.Background(), answer, "ana", nil)).To(Succeed())
}

// outputOf is the output of a task that must be done.
func outputOf(t *engine.Task) any {
	GinkgoHelper()
	Expect(t.State()).To(Equal(task.Done), "%+v %+v", t.Trace().Failure, t.Question())
	return t.Output()
}

// reportOf is the report of a task that must have failed.
func reportOf(t *engine.Task) *task.Report {
	GinkgoHelper()
	Expect(t.State()).To(Equal(task.Failed))
	return t.Trace().Failure
}

// stepsOf lists "id status" for each step that started.
func stepsOf(t *engine.Task) []string {
	var steps []string
	for _, step := range t.Trace().Steps {
		steps = append(steps, step.ID+" "+string(step.Status))
	}
	return steps
}

// spanOf is how long a task took by its own clock.
func spanOf(t *engine.Task) time.Duration {
	events := t.Trace().Events
	return events[len(events)-1].At.Sub(events[0].At)
}

// model gives its replies in turn.
type model struct {
	reply   func() string
	prompts []string
	private []bool
}

func replying(replies ...string) *model { return &model{reply: inTurn(replies...)} }

func (m *model) Complete(_ context.Context, prompt string, private bool) (string, *failure.Failure) {
	m.prompts, m.private = append(m.prompts, prompt), append(m.private, private)
	return m.reply(), nil
}

// scripted answers every call to a skill that is not composite.
func scripted(answer func(step string) engine.Scripted) func(string, *workflow.Skill) (engine.Scripted, bool) {
	return func(step string, skill *workflow.Skill) (engine.Scripted, bool) {
		if skill.Inner != nil {
			return engine.Scripted{}, false
		}
		return answer(step), true
	}
}

func taking(takes time.Duration) func(string, *workflow.Skill) (engine.Scripted, bool) {
	return scripted(func(string) engine.Scripted {
		return engine.Scripted{Result: executor.Succeeded(object{}), Takes: takes}
	})
}
