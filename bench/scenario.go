//go:build unix

package main

import (
	"fmt"
	"slices"
	"strings"
	"time"
)

// verb is what skilldrill is asked to do. Only a run has cases, an endpoint and rivals.
type verb int

const (
	running verb = iota
	starting
	linting
)

// scenario is one job that each tool is given.
type scenario struct {
	name, title string
	cases       int
	concurrency int // zero leaves each tool at its default
	endpoint    behaviour
	replay      bool // from the tool's own cache, which an unmeasured run fills
	builtin     bool
	folder      bool // every report is written too, with --out
	yaml        bool // the cases are in YAML, which is parsed whole
	verb        verb
	skills      int // of a generated library, for lint
	// bareConcurrency is zero where a client with no retries, cache or router has nothing to do.
	bareConcurrency int
	rounds          int
	patience        time.Duration // for one run, which is then stopped
	targets         []target
}

func scenarios() []scenario {
	return []scenario{
		{
			name: "throughput", title: "instant replies, concurrency 16",
			cases: 10_000, concurrency: 16, bareConcurrency: 16, rounds: 5, patience: 15 * time.Minute,
			targets: []target{peakAtMost(75), cpuOverBareAtMost(1.75), fasterThanPromptfoo(300)},
		},
		{
			name: "latency", title: "replies after 200 ms, default settings",
			cases: 1000, endpoint: behaviour{delay: 200 * time.Millisecond}, bareConcurrency: 64, rounds: 3, patience: 5 * time.Minute,
			targets: []target{wallAtMost(6)},
		},
		{
			name: "limit", title: "an undeclared limit of 10 a second",
			cases: 500, endpoint: behaviour{perSecond: 10}, rounds: 1, patience: 5 * time.Minute,
			targets: []target{wallAtMost(56), rejectionsAtMost(50)},
		},
		{
			name: "dead", title: "connections refused",
			cases: 500, endpoint: behaviour{dead: true}, rounds: 1, patience: time.Minute,
			targets: []target{wallAtMost(10)},
		},
		{
			name: "replay", title: "every reply cached, concurrency 16",
			cases: 10_000, concurrency: 16, replay: true, rounds: 5, patience: 15 * time.Minute,
			targets: []target{wallAtMost(1)},
		},
		{
			name: "builtin", title: "the offline router",
			cases: 10_000, builtin: true, rounds: 5, patience: time.Minute,
		},
		{
			name: "large", title: "instant replies, concurrency 16, every report written",
			cases: 100_000, concurrency: 16, folder: true, rounds: 1, patience: 15 * time.Minute,
			targets: []target{peakAtMost(300)},
		},
		{
			name: "yaml", title: "in one YAML file, the offline router",
			cases: 200_000, builtin: true, yaml: true, rounds: 1, patience: 5 * time.Minute,
			targets: []target{peakAtMost(500)},
		},
		{
			name: "startup", title: "`--version`",
			verb: starting, rounds: 21, patience: time.Minute,
			targets: []target{wallAtMost(0.03)},
		},
		{
			name: "lint", title: "a SKILL.md each",
			verb: linting, skills: 5000, rounds: 3, patience: 5 * time.Minute,
			targets: []target{wallAtMost(2)},
		},
	}
}

// label names the scenario, with its size and settings.
func (s scenario) label() string {
	size := map[verb]string{running: fmt.Sprintf("%d cases, ", s.cases), linting: fmt.Sprintf("%d skills, ", s.skills)}
	return fmt.Sprintf("`%s`: %s%s", s.name, size[s.verb], s.title)
}

func names(all []scenario) string {
	listed := make([]string, len(all))
	for i, s := range all {
		listed[i] = s.name
	}
	return strings.Join(listed, ",")
}

// choose returns the named scenarios, or all. A number of cases makes each a smoke check.
func choose(only string, cases int) ([]scenario, error) {
	all := scenarios()
	if only == "" {
		only = names(all)
	}
	var chosen []scenario
	for name := range strings.SplitSeq(only, ",") {
		i := slices.IndexFunc(all, func(s scenario) bool { return s.name == name })
		if i < 0 {
			return nil, fmt.Errorf("-only: no scenario %q; choose from %s", name, names(all))
		}
		s := all[i]
		if cases > 0 {
			s.rounds, s.targets = 1, nil
			if s.skills = min(s.skills, cases); s.verb == running {
				s.cases = cases
			}
		}
		chosen = append(chosen, s)
	}
	return chosen, nil
}
