package drill

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"

	"github.com/skilldrill/skilldrill/engine/executor"
	"github.com/skilldrill/skilldrill/engine/failure"
	"github.com/skilldrill/skilldrill/engine/model/providers"
	"github.com/skilldrill/skilldrill/engine/workflow"
	"github.com/skilldrill/skilldrill/faults"
	"github.com/skilldrill/skilldrill/faults/modelstub"
	"github.com/skilldrill/skilldrill/faults/stub"
	"github.com/skilldrill/skilldrill/internal/jsonvalue"
)

// stepProxy is the backend of one step in one task. Each has a proxy of its own, so that a fault hits
// that step alone, even if another runs the same skill or runs beside it.
type stepProxy struct {
	step  string
	skill *workflow.Skill // nil for the planner
	simulation
	faults  []faults.Fault
	private bool // its replies stay out of messages

	proxy     *faults.Proxy
	transport *http.Transport // its own, since the next proxy may have the same port
	model     executor.Model
	executor  executor.Executor
	servers   *executor.MCPServers

	copied  bool // from another run, so it was never open in this one
	calls   []call
	ledger  faults.Ledger // once it is closed
	trouble error         // what kept it from being evidence
}

func (p *stepProxy) open(s *setup, stubs *stub.Stubs, backend upstream) (err error) {
	options := faults.Options{Backend: backend, Container: backend.container, Faults: p.faults, Seed: s.seed}
	options.InMemory = !p.needsPort()
	options.Route = func(r *http.Request, body []byte) faults.Route { return p.route(stubs, r, body) }
	if p.protocol == faults.Model && p.text != "" {
		options.Backend = withDefaultText(backend, stubs.HasModel(), p.text)
	}
	if p.proxy, err = faults.Listen(options); err != nil {
		return err
	}
	p.servers, p.transport = s.config.MCP.Fresh(), &http.Transport{DialContext: p.proxy.Dial}
	if p.protocol == faults.Model {
		// The client's own timeout must never be the first to end a call.
		client, err := providers.Stub(p.proxy.URL, 100*extraWait)
		if p.model = client; err != nil {
			p.close()
			return err
		}
	}
	if p.skill != nil {
		p.executor = p.executorOn(s, stubs)
	}
	return nil
}

// needsPort is false where the step's own transport makes every request, and no fault needs a real connection.
func (p *stepProxy) needsPort() bool {
	return len(p.faults) > 0 || p.protocol == faults.Model || p.program && p.protocol != faults.Local
}

func (p *stepProxy) route(stubs *stub.Stubs, r *http.Request, body []byte) faults.Route {
	if p.protocol == faults.Model {
		return faults.Route{Name: p.step, Protocol: faults.Model}
	}
	r.Header.Set(executor.SkillHeader, p.skill.Name) // a program does not send it
	route := stubs.Route(r, body)
	route.Name, route.Effect = p.step, p.isEffect(stubs, route, r, body)
	return route
}

func (p *stepProxy) executorOn(s *setup, stubs *stub.Stubs) executor.Executor {
	env, own := s.environment(), faults.Route{Name: p.step, Protocol: p.protocol}
	if env.Private = p.private; p.protocol == faults.Local && p.program {
		own.Effect = p.skill.Writes()
		return p.proxy.Wrap(own, s.programs.offline(p.skill, env))
	}
	if p.protocol == faults.Local {
		local := p.route(stubs, p.stubRequest(context.Background(), nil), nil)
		local.Protocol = faults.Local
		return p.proxy.Wrap(local, p.stubbedProgram(stubs))
	}
	env.Stub, env.Model, env.MCP, env.Transport = p.proxy.URL, p.model, p.servers, p.transport
	env.StubAsProxy = p.proxied
	if !p.program {
		return p.proxy.Wrap(own, executor.New(p.skill.Executor, env))
	}
	program := p.proxy.Wrap(own, s.programs.online(p.skill, env))
	if slices.ContainsFunc(p.faults, func(f faults.Fault) bool { return protocolOf(f, p.simulation) == faults.Local }) {
		return p.proxy.Wrap(faults.Route{Name: p.step, Protocol: faults.Local}, program)
	}
	return program
}

func (p *stepProxy) stubRequest(ctx context.Context, body []byte) *http.Request {
	request := httptest.NewRequestWithContext(ctx, http.MethodPost, "/", bytes.NewReader(body))
	request.Header.Set(executor.SkillHeader, p.skill.Name)
	request.Header.Set("Content-Type", "application/json")
	return request
}

// stubbedProgram answers for a program or function that must not run, or cannot.
func (p *stepProxy) stubbedProgram(stubs *stub.Stubs) executor.Executor {
	return executeFunc(func(ctx context.Context, call executor.Call) executor.Result {
		reply := httptest.NewRecorder()
		stubs.ServeHTTP(reply, p.stubRequest(ctx, jsonvalue.Encode(call.Input)))
		data, err := jsonvalue.Decode(reply.Body.Bytes())
		if err != nil || reply.Code/100 != 2 {
			return executor.Failed(failure.New(failure.SkillError, "its stub answered %d: %s", reply.Code, reply.Body))
		}
		return executor.Succeeded(data)
	})
}

// withDefaultText answers the prompts that the backend has no reply for. The backend is asked in
// any case, since it may be a container that is down.
func withDefaultText(backend http.Handler, hasModel bool, text string) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body) // the proxy holds it in memory
		reply := httptest.NewRecorder()
		r.Body = io.NopCloser(bytes.NewReader(body))
		if backend.ServeHTTP(reply, r); hasModel && reply.Code != http.StatusNotFound {
			w.Header().Set("Content-Type", reply.Header().Get("Content-Type"))
			w.WriteHeader(reply.Code)
			_, _ = reply.Body.WriteTo(w) // the client may have gone
			return
		}
		r.Body = io.NopCloser(bytes.NewReader(body))
		modelstub.Model(func(modelstub.Request) modelstub.Reply { return modelstub.Reply{Text: text} }).ServeHTTP(w, r)
	})
}

func (p *stepProxy) close() {
	p.servers.Close()
	p.transport.CloseIdleConnections()
	p.proxy.Close()
	p.ledger = p.proxy.Ledger()
}

func (p *stepProxy) setTrouble(format string, args ...any) {
	p.trouble = fmt.Errorf("step %s: %s", p.step, fmt.Sprintf(format, args...))
}
