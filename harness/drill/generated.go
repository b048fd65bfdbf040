package drill

import (
	"bytes"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"

	"github.com/skilldrill/skilldrill/engine"
	"github.com/skilldrill/skilldrill/engine/executor"
	"github.com/skilldrill/skilldrill/engine/failure"
	"github.com/skilldrill/skilldrill/engine/workflow"
	"github.com/skilldrill/skilldrill/faults/stub"
	"github.com/skilldrill/skilldrill/internal/jsonvalue"
)

// generated is what a scenario makes up so that the conditions of a step hold.
type generated struct {
	goal        string // that step; empty if nothing is made up
	input, text any
	vars        map[string]string
	results     map[string]any // by the path of a step
	failures    map[string]failure.Kind
}

func (g generated) apply(request *engine.Request) {
	if g.goal != "" {
		request.Input, _ = jsonvalue.Copy(g.input).(map[string]any)
		request.Text, _ = g.text.(string)
	}
}

// vars is what the task's expressions read. Executors keep the project's own.
func (r *taskRun) vars() map[string]string {
	if r.generated.vars != nil {
		return r.generated.vars
	}
	return r.setup.config.Vars
}

// script answers for a step that is to fail, or whose result no stub can give.
func (g generated) script(step string, skill *workflow.Skill) (engine.Scripted, bool) {
	if kind, fails := g.failures[step]; fails {
		why := failure.New(kind, "failed on purpose, to reach step %s", g.goal)
		return engine.Scripted{Result: executor.Failed(why)}, true
	}
	result, given := g.results[step]
	return engine.Scripted{Result: executor.Succeeded(jsonvalue.Copy(result))}, given && !isCalled(skill)
}

func isCalled(skill *workflow.Skill) bool {
	return skill.Executor != nil && (skill.Executor.Kind == executor.HTTP || skill.Executor.Kind == executor.MCP)
}

// backendOf gives a step its result through its backend. So the step can still be broken in this
// scenario, and bad data be followed into the writes behind the condition.
func (g generated) backendOf(p *stepProxy, backend upstream) upstream {
	result, given := g.results[p.step]
	if !given || p.skill == nil || !isCalled(p.skill) {
		return backend
	}
	bodies, described := bodiesFor(p.skill, result), describe(p.skill)
	_, errorWhen := p.skill.Executor.Mapping()
	described.Reply = jsonvalue.Encode(bodies[max(0, slices.IndexFunc(bodies, func(body any) bool {
		if errorWhen == nil {
			return true
		}
		values := map[string]any{"body": body, "status": float64(http.StatusOK)}
		isError, err := errorWhen.Bool(func(name string) (any, bool) { return values[name], true })
		return err == nil && !isError
	}))])
	usual, own := backend.Handler, (&stub.Stubs{}).With(described)
	backend.Handler = http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body) // the proxy holds it in memory
		answering := http.Handler(own)
		// The usual backend may be a container that a fault has stopped.
		if backend.container != nil {
			reply := httptest.NewRecorder()
			r.Body = io.NopCloser(bytes.NewReader(body))
			if usual.ServeHTTP(reply, r); reply.Code >= http.StatusInternalServerError {
				answering = usual
			}
		}
		r.Body = io.NopCloser(bytes.NewReader(body))
		answering.ServeHTTP(w, r)
	})
	return backend
}
