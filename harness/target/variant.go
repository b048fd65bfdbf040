package target

import (
	"cmp"
	"net/url"
	"strconv"
	"sync"
	"time"

	"github.com/skilldrill/skilldrill/engine"
	"github.com/skilldrill/skilldrill/engine/admission"
	"github.com/skilldrill/skilldrill/engine/agent"
	"github.com/skilldrill/skilldrill/engine/model/providers"
	"github.com/skilldrill/skilldrill/faults/stub"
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

	of        *Variant // whose stubs it shares
	stubURL   *url.URL
	started   sync.Once
	stopStubs func()
	err       error
}

// With returns a variant that differs from this one in its listings alone.
func (v *Variant) With(name string, listings []skills.Listing) *Variant {
	tasks := engine.Config{Library: v.Tasks.Library, Unconfined: v.Tasks.Unconfined}
	return &Variant{Name: name, Listings: listings, Tasks: tasks, of: v}
}

// pointAtStubs tells an agent where the declared stubs are.
func (v *Variant) pointAtStubs(launch *agent.Launch) error {
	v = cmp.Or(v.of, v)
	if _, err := v.engineConfig(); err != nil || v.stubURL == nil {
		return err
	}
	port, _ := strconv.Atoi(v.stubURL.Port())
	launch.Env, launch.Ports = append(launch.Env, "SKILLDRILL_STUB_URL="+v.stubURL.String()), append(launch.Ports, port)
	return nil
}

// engineConfig starts the stubs on first use. Every target shares them, and the locks that steps take.
func (v *Variant) engineConfig() (engine.Config, error) {
	if v.of != nil {
		return v.of.engineConfig()
	}
	v.started.Do(func() {
		v.Tasks.Admission = admission.NewController(time.Now)
		v.stopStubs, v.err = StartStubs(v.Stubs, &v.Tasks)
		if v.Tasks.Live {
			v.Tasks.Stub = nil
		} else if v.Tasks.Stub != nil {
			for name := range v.Stubs.Skills() { // one server has them all
				v.stubURL = cmp.Or(v.stubURL, v.Tasks.Stub(name))
			}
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
