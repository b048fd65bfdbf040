package goldenset

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/skilldrill/skilldrill/engine/executor"
	"github.com/skilldrill/skilldrill/engine/route"
	"github.com/skilldrill/skilldrill/engine/route/own"
	"github.com/skilldrill/skilldrill/golden"
	"github.com/skilldrill/skilldrill/harness"
	"github.com/skilldrill/skilldrill/harness/project"
	"github.com/skilldrill/skilldrill/harness/record"
	"github.com/skilldrill/skilldrill/harness/target"
	"github.com/skilldrill/skilldrill/skills"
)

// Skill is what a router may know of a skill: its Name, Description, InputSchema and Examples.
type Skill = skills.Listing

type (
	// Request has the Input, with its History and Profile, and the Skills on offer.
	Request = route.Request
	// Answer has the chosen Skills, or Calls with arguments. Its zero value is no skill.
	Answer = own.Answer
	// Call is a Skill with its Arguments.
	Call = own.Call
)

// Router chooses the skills that a request needs, or none. It must not change the request.
// An error, a panic or a timeout is no evidence, and never a pass. A name that is not on offer is a miss.
type Router func(ctx context.Context, request Request) (Answer, error)

// Function carries out a skill whose manifest says `executor: {function: NAME}`.
type Function = executor.Func

// Options override the project file, as the flags of `skilldrill run` do. A zero field is unset.
type Options struct {
	// Project is a project's folder or file. By default it is the current folder.
	Project string
	// Skills and Cases are files or folders, in place of the project's.
	Skills, Cases []string

	// Router takes the place of the project's models, unless Models names some as well.
	Router Router
	// RouterName names it in reports and baselines. By default it is "router".
	RouterName string
	Models     []string
	// Functions are the skills written in Go, by the NAME in their manifests. They may be called concurrently.
	Functions map[string]Function

	// Tags and IDs select cases; * is a wildcard.
	Tags, IDs   []string
	Environment string
	// Live lets skills with side effects run for real, functions included.
	Live   bool
	Repeat int
	// Concurrency is the number of calls at once. For a Router it is 1 unless it is set here or in the project.
	Concurrency int
	// Timeout bounds one call to a router or model.
	Timeout time.Duration

	// Thresholds are written 8/10, 80% or 0.8.
	MinAccuracy, MinSkillAccuracy, MaxFalseTrigger, MinArguments string
	// Baseline is a file that Result.SaveBaseline wrote, or "none" to ignore the project's.
	Baseline string
}

func (o Options) request() (harness.Request, error) {
	request := harness.Request{Filter: harness.Filter{Tags: o.Tags, IDs: o.IDs}, Live: o.Live}
	request.Config, request.Settings = o.Project, project.Settings{
		Skills: o.Skills, Cases: o.Cases, DefaultModels: o.Models, Environment: o.Environment, Baseline: o.Baseline,
		Repeat: ifSet(o.Repeat), Concurrency: ifSet(o.Concurrency), Timeout: skills.Seconds(o.Timeout),
	}
	var mistakes []error
	threshold := func(field, text string) *golden.Threshold {
		if text == "" {
			return nil
		}
		parsed, err := golden.ParseThreshold(text)
		if err != nil {
			mistakes = append(mistakes, fmt.Errorf("option %s: %w", field, err))
		}
		return &parsed
	}
	request.Gates = record.Gates{
		MinAccuracy: threshold("MinAccuracy", o.MinAccuracy), MinSkillAccuracy: threshold("MinSkillAccuracy", o.MinSkillAccuracy),
		MaxFalseTrigger: threshold("MaxFalseTrigger", o.MaxFalseTrigger), MinArguments: threshold("MinArguments", o.MinArguments),
	}
	if o.Timeout < 0 {
		mistakes = append(mistakes, fmt.Errorf("option Timeout: %s is not a time above zero", o.Timeout))
	}
	if o.Router != nil {
		request.Targets = func(config *target.Config) []*target.Target {
			return []*target.Target{config.Function(cmp.Or(o.RouterName, "router"), own.Func(o.Router))}
		}
	} else if o.RouterName != "" { // or another model would be tested in its place
		mistakes = append(mistakes, fmt.Errorf("option RouterName is %q, but Router is nil", o.RouterName))
	}
	return request, errors.Join(mistakes...)
}

func ifSet(value int) *int {
	if value == 0 {
		return nil
	}
	return &value
}
