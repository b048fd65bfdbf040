package engine

import (
	"fmt"
	"time"

	"github.com/skilldrill/skilldrill/engine/executor"
	"github.com/skilldrill/skilldrill/engine/model"
	"github.com/skilldrill/skilldrill/engine/route"
	"github.com/skilldrill/skilldrill/engine/workflow"
	"github.com/skilldrill/skilldrill/internal/problem"
)

// Planner is who decides what a task runs, when it names nothing.
type Planner string

// The planners.
const (
	ByRouter Planner = "router" // picks one skill or workflow
	ByModel  Planner = "model"  // writes a plan of several steps
)

// UnmarshalText accepts the name of a planner.
func (p *Planner) UnmarshalText(text []byte) error {
	if *p = Planner(text); *p != ByRouter && *p != ByModel {
		return fmt.Errorf("unknown planner %q%s", text, problem.Suggest(string(text), []string{string(ByRouter), string(ByModel)}))
	}
	return nil
}

// Request is one task to run.
type Request struct {
	ID     string // unique; empty makes one
	Caller string
	// Name is a workflow or a skill. When it is empty, Planner decides from Text.
	Name    string
	Planner Planner
	Input   map[string]any // anything that encoding/json can marshal; it is copied
	Text    string         // what the user said: ${user_input}
	History []model.Turn   // the conversation before Text, oldest first
	Profile map[string]any // of the user, for the conditions that hide skills
	Seed    uint64         // decides the jitter; zero draws one, unless SkipWaits is set
	Now     time.Time      // ${task.now}; zero is the real time

	// Alone runs a skill without the predecessors that it requires, on an input that stands for theirs.
	Alone bool
	// SkipWaits lets backoff take no real time. A real backend's Retry-After is still waited out.
	SkipWaits bool
	// Script, if set, may answer a call in place of its skill. step is a path such as "outer/inner".
	// The steps of a parallel group may call it concurrently.
	Script func(step string, skill *workflow.Skill) (Scripted, bool)
	// StandIn, if set, gets every call that Script leaves. It needs SkipWaits and Now.
	StandIn *StandIn
}

// context is what a router may know beside the text.
func (r *Request) context() route.Context {
	return route.Context{History: r.History, Profile: r.Profile}
}

// Scripted is an answer that no executor gave.
type Scripted struct {
	executor.Result
	Takes time.Duration // on the task's clock; past the step's timeout, the call times out
}
