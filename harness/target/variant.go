package target

import (
	"cmp"
	"net/url"
	"slices"
	"strconv"
	"sync"
	"time"

	"github.com/skilldrill/skilldrill/engine"
	"github.com/skilldrill/skilldrill/engine/admission"
	"github.com/skilldrill/skilldrill/engine/agent"
	"github.com/skilldrill/skilldrill/engine/gateway"
	"github.com/skilldrill/skilldrill/engine/model/providers"
	"github.com/skilldrill/skilldrill/engine/workflow"
	"github.com/skilldrill/skilldrill/faults"
	"github.com/skilldrill/skilldrill/faults/stub"
	"github.com/skilldrill/skilldrill/golden"
	"github.com/skilldrill/skilldrill/skills"
)

// Variant is what a trial is run on: the project as it is, or a changed copy of it.
type Variant struct {
	// Name is empty for the project as it is. For blame it is the skill whose edit is undone.
	Name     string
	Listings []skills.Listing
	// Tasks runs skill and workflow cases. Each target adds its own model, and the stubs unless it is Live.
	Tasks engine.Config
	Stubs *stub.Stubs
	// LiveOnce are the skills that reach their real backends in one trial on each target.
	LiveOnce []string
	// Executed takes the place of the project's library in the skill and workflow cases of a copy. It may be nil.
	Executed *workflow.Library

	front     Front    // nil unless it is under a fault
	of        *Variant // whose stubs it shares
	started   sync.Once
	installs  sync.Map // by host; listing the skills' files for every trial would be slow
	stopStubs func()
	err       error
}

// With returns a variant that differs from this one in its listings alone.
func (v *Variant) With(name string, listings []skills.Listing) *Variant {
	tasks := engine.Config{Library: v.Tasks.Library, Unconfined: v.Tasks.Unconfined}
	return &Variant{Name: name, Listings: listings, Tasks: tasks, of: v}
}

// Front starts a proxy before an agent's gateway and its backends, and returns the proxy's address.
// Since the faults come after the gateway's retries, the agent itself meets them.
type Front func(gateway *url.URL) (*url.URL, error)

// Behind returns the variant for one start of an agent under a fault.
func (v *Variant) Behind(front Front) *Variant {
	faulted := v.With(v.Name, v.Listings)
	faulted.front = front
	return faulted
}

// TakeSkill gives the variant the body and files that a skill has in another, if it is there.
func (v *Variant) TakeSkill(name string, from *Variant) {
	if skill := from.Skill(name); skill != nil {
		// The error is about workflows that use the skill, and those are not run from this library.
		v.Tasks.Library, _ = v.Tasks.Library.With(map[string][]*workflow.Skill{name: {skill}})
	}
}

// Skill returns one of the variant's skills with its files, or nil if it has none of that name.
func (v *Variant) Skill(name string) *workflow.Skill {
	if v.Tasks.Library == nil || !slices.ContainsFunc(v.Listings, func(l skills.Listing) bool { return l.Name == name }) {
		return nil
	}
	return v.Tasks.Library.Find(name)
}

// loadedFor returns the skill that a case has loaded for it, or nil.
func (v *Variant) loadedFor(task *golden.Task) *workflow.Skill {
	if !task.Assignment.Loaded {
		return nil
	}
	return v.Skill(task.Target)
}

// serveStubs gives one start of an agent the declared stubs, with a ledger of its own. It returns nil under --live.
// With no stubs declared, any path gets an empty answer, so that the agent never falls back on a real backend.
func (v *Variant) serveStubs(launch *agent.Launch) (*faults.Proxy, error) {
	project := cmp.Or(v.of, v)
	if project.Tasks.Live || v.front != nil {
		return nil, nil
	}
	stubs := cmp.Or(project.Stubs, &stub.Stubs{})
	proxy, err := faults.Listen(faults.Options{Backend: stubs, Route: stubs.Route})
	if err == nil {
		v.giveBackends(launch, proxy.URL)
	}
	return proxy, err
}

// StubVariable holds the address of an agent's backends.
const StubVariable = "SKILLDRILL_STUB_URL"

func (v *Variant) giveBackends(launch *agent.Launch, address *url.URL) {
	// In a routing trial, the stubs' tools would be rivals of the skills.
	if stubs := cmp.Or(v.of, v).Stubs; launch.Acts && stubs != nil && len(stubs.Skills()) > 0 {
		launch.MCP = address.String() + stub.MCPPath
	}
	port, _ := strconv.Atoi(address.Port())
	launch.Env, launch.Ports = append(launch.Env, StubVariable+"="+address.String()), append(launch.Ports, port)
}

// giveModel points an agent at its gateway, or at the proxy before it.
func (v *Variant) giveModel(launch *agent.Launch, g *gateway.Gateway) error {
	if v.front == nil {
		launch.Gateway, launch.Ports = g.URL, append(launch.Ports, g.Port)
		return nil
	}
	address, _ := url.Parse(g.URL)
	proxy, err := v.front(address)
	if err == nil {
		launch.Gateway = proxy.String() + address.Path
		launch.Retries = true
		v.giveBackends(launch, proxy)
	}
	return err
}

// engineConfig starts the stubs on first use. Every target shares them, and the locks that steps take.
func (v *Variant) engineConfig() (engine.Config, error) {
	if v.of != nil {
		config, err := v.of.engineConfig()
		config.Library = cmp.Or(v.Executed, config.Library)
		return config, err
	}
	v.started.Do(func() {
		v.Tasks.Admission = admission.NewController(time.Now)
		v.stopStubs, v.err = StartStubs(v.Stubs, &v.Tasks)
		if v.Tasks.Live {
			v.Tasks.Stub = nil
		}
	})
	return v.Tasks, v.err
}

// Close stops the variant's stubs, if any trial needed them.
func (v *Variant) Close() {
	if v.stopStubs != nil {
		v.stopStubs()
		v.stopStubs = nil
	}
}

// StartStubs serves the declared stubs, and points an engine's configuration at them.
// The stubs' model serves only an engine that has no other.
func StartStubs(stubs *stub.Stubs, config *engine.Config) (stop func(), err error) {
	if stubs == nil || len(stubs.Skills()) == 0 && !stubs.HasModel() {
		return func() {}, nil
	}
	server, err := stubs.Start()
	if err != nil {
		return func() {}, err
	}
	config.Stub = func(skill string) *url.URL {
		if stubs.Serves(skill) {
			return server.URL
		}
		return nil
	}
	if config.Model == nil && stubs.HasModel() {
		config.Model, err = providers.Stub(server.URL, time.Minute)
	}
	return func() { server.Close() }, err
}
