// Package audit says what each host really tells its model of a project's skills. It starts the host, and reads
// the first request on the wire, so it needs no key and no model. The table of hosts only explains what was seen.
package audit

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
	"golang.org/x/sync/errgroup"

	"github.com/skilldrill/skilldrill/engine/agent"
	"github.com/skilldrill/skilldrill/harness/changed"
	"github.com/skilldrill/skilldrill/harness/project"
	"github.com/skilldrill/skilldrill/harness/target"
	"github.com/skilldrill/skilldrill/internal/problem"
	"github.com/skilldrill/skilldrill/skills/hosts"
)

// hostsAtOnce is small because each takes some hundred megabytes.
const hostsAtOnce = 3

// Shown is how much of a skill a model gets to choose by.
type Shown string

// The ways to show a skill.
const (
	Described Shown = "described"
	Cut       Shown = "cut"
	NameOnly  Shown = "name_only"
	Absent    Shown = "absent"
)

// Levels lists the ways to show a skill, from the most to the least.
func Levels() []Shown { return []Shown{Described, Cut, NameOnly, Absent} }

// Result is an audit. Its JSON is also the format of a baseline.
type Result struct {
	Hosts []Host `json:"hosts"`
	// Against names the git ref or the baseline, or is empty if there was neither.
	Against string `json:"-"`
	// Removed names the skills that were shown there, and that the project no longer has.
	Removed  []string     `json:"-"`
	Accepted bool         `json:"-"`
	Warnings problem.List `json:"-"`
}

// Host is what one host showed.
type Host struct {
	Host    string  `json:"host"` // HOST or HOST:MODEL, as it was asked for
	Version string  `json:"version"`
	Skills  []Skill `json:"skills"`
	// Model is the one that the request asked for, where the host chose it and the request says so.
	Model  string   `json:"-"`
	Advice []string `json:"-"`
	Losses []Loss   `json:"-"`
}

// Skill is one of the project's skills, on one host.
type Skill struct {
	Name  string `json:"name"`
	Shown Shown  `json:"shown"`
	// Why is set where the cause lies in the skill itself, and not in the length of the list.
	Why string `json:"-"`
}

// Request says what to audit. With no hosts, it is those of the baseline, or else all that are on PATH.
type Request struct {
	Flags          project.Flags
	Hosts          []string
	Base, Baseline string
	Accept         bool
}

// UnmeasuredError means that a host did not get as far as a list of skills that could be read.
type UnmeasuredError struct{ error }

// Run starts each host once, and once more for a git ref.
func Run(ctx context.Context, request Request, getenv func(string) string) (*Result, error) {
	earlier, err := readBaseline(request.Baseline)
	if err != nil {
		return nil, err
	}
	names, err := chooseHosts(request, earlier, getenv)
	if err != nil {
		return nil, err
	}
	p, err := project.Open(request.Flags, getenv)
	if err != nil {
		return nil, err
	}
	defer p.Close()
	if err := p.Connect(ctx); err != nil {
		return nil, err
	}
	library, err := p.LoadLibrary()
	if err != nil {
		return nil, err
	}
	variants := []*target.Variant{{Listings: library.Catalogue.Listings(), Tasks: p.EngineConfig(library)}}
	if request.Base != "" {
		ref, err := changed.Open(ctx, p, request.Base)
		if err != nil {
			return nil, err
		}
		defer ref.Close()
		if ref.Contents == nil {
			return nil, fmt.Errorf("the project file cannot be read at %s, so there is nothing to compare with", ref.Name)
		}
		variants = append(variants, &target.Variant{
			Listings: ref.Contents.Catalogue.Listings(), Tasks: p.EngineConfig(ref.Contents.Library),
		})
	}
	reports, err := measureAll(ctx, names, variants, getenv)
	if err != nil {
		return nil, UnmeasuredError{err}
	}
	report := &reports[0]
	report.Against, report.Accepted = cmp.Or(request.Base, request.Baseline), request.Accept
	report.Warnings = library.Catalogue.Warnings
	if request.Base != "" {
		earlier = &reports[1]
	}
	if earlier != nil {
		inventory, _ := p.Inventory() // its other mistakes are in cases and models, which no host sees
		report.compare(earlier, inventory.PassedOver)
	}
	return report, nil
}

func split(name string) (host hosts.Name, model string) {
	before, model, _ := strings.Cut(name, ":")
	return hosts.Name(before), model
}

// HostNames lists the hosts that can be audited.
func HostNames() (names []string) {
	for _, host := range hosts.All() {
		names = append(names, string(host.Name))
	}
	return names
}

func chooseHosts(request Request, baseline *Result, getenv func(string) string) (names []string, err error) {
	asked := request.Hosts
	switch {
	case len(asked) > 0:
	case baseline != nil:
		for _, host := range baseline.Hosts {
			asked = append(asked, host.Host)
		}
	default:
		asked = slices.DeleteFunc(HostNames(), func(name string) bool { return !agent.OnPath(hosts.Name(name), getenv) })
		if len(asked) == 0 {
			return nil, fmt.Errorf("no host is on PATH; name one of %s with --host to see how to install it",
				strings.Join(HostNames(), ", "))
		}
	}
	for _, name := range asked {
		name = strings.TrimSuffix(name, ":")
		if slices.Contains(names, name) {
			continue
		}
		names = append(names, name)
		switch host, _ := split(name); {
		case !slices.Contains(HostNames(), string(host)):
			err = errors.Join(err, fmt.Errorf("unknown host %q%s", host, problem.Suggest(string(host), HostNames())))
		case baseline != nil && baseline.find(name) == nil:
			err = errors.Join(err, fmt.Errorf("%s holds no audit of %s to compare with", request.Baseline, name))
		default:
			err = errors.Join(err, agent.MissingHost(host, getenv))
		}
	}
	return names, err
}

// measureAll returns a report for each variant.
func measureAll(
	ctx context.Context, names []string, variants []*target.Variant, getenv func(string) string,
) ([]Result, error) {
	reports := make([]Result, len(variants))
	for i := range reports {
		reports[i].Hosts = make([]Host, len(names))
	}
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(hostsAtOnce)
	for i, name := range names {
		group.Go(func() error {
			host, _ := split(name)
			program := agent.NewHost(host, getenv)
			version, err := program.Prepare(ctx)
			if err != nil {
				return err
			}
			defer program.Close()
			for j, variant := range variants {
				reports[j].Hosts[i] = Host{Host: name, Version: version}
				if err := reports[j].Hosts[i].measure(ctx, program, variant); err != nil {
					return fmt.Errorf("%s %s: %w", name, version, err)
				}
			}
			return nil
		})
	}
	return reports, group.Wait()
}

func (h *Host) measure(ctx context.Context, program agent.Agent, variant *target.Variant) error {
	name, named := split(h.Host)
	facts, _ := hosts.Find(name)
	opening, err := variant.OpeningOn(ctx, program, name, cmp.Or(named, dialects()[name].model))
	if err != nil {
		return err
	}
	if named == "" && dialects()[name].model == "" {
		h.Model = gjson.GetBytes(opening.Request, "model").Str
	}
	h.Skills, h.Advice, err = judge(facts, variant.Listings, opening)
	return err
}
