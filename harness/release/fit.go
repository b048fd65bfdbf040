package release

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/skilldrill/skilldrill/engine/workflow"
	"github.com/skilldrill/skilldrill/harness/project"
	"github.com/skilldrill/skilldrill/harness/release/stage"
)

// checkFit holds the promotions against what real tasks will run beside them, which may not be what the project's files hold.
func checkFit(p *project.Project, versions *project.Versions, after *stage.File, promotions []*Promotion) (checks []Check, err error) {
	for _, m := range promotions {
		versions.Offer(m.skill)
	}
	broken, err := brokenBy(versions, after, promotions)
	if err != nil {
		return nil, err
	}
	for _, one := range broken {
		checks = append(checks, failed("workflows", command(p, "skill promote", "--to", "live", "NAME", "NAME..."),
			"%s could not run on the released versions: %s; pin the step to a version that fits, or promote what belongs together", one.name, one.why))
	}
	served, _ := versions.Serve(after, after.Names())
	for _, m := range promotions {
		if m.needsEvidence() {
			m.checkVersion(versions, served)
		}
	}
	return checks, nil
}

type brokenWorkflow struct{ name, why string }

// brokenBy lists, by name, the workflows that could not run under other stages, and that can now or are being promoted.
func brokenBy(versions *project.Versions, after *stage.File, promotions []*Promotion) (broken []brokenWorkflow, err error) {
	before, _ := unrunnable(versions, versions.Stages) // a damaged copy matters only if it is still needed
	reasons, err := unrunnable(versions, after)
	for _, name := range slices.Sorted(maps.Keys(reasons)) {
		if before[name] == "" || slices.ContainsFunc(promotions, func(m *Promotion) bool { return m.Name == name }) {
			broken = append(broken, brokenWorkflow{name, reasons[name]})
		}
	}
	return broken, err
}

// unrunnable gives a reason for each workflow that real tasks could not run, in or out of the canaries.
func unrunnable(versions *project.Versions, stages *stage.File) (map[string]string, error) {
	broken := map[string]string{}
	audiences := [][]string{nil}
	if canaries := slices.DeleteFunc(stages.Names(), func(name string) bool { return stages.Skills[name].Canary == nil }); len(canaries) > 0 {
		audiences = append(audiences, canaries)
		for _, name := range canaries { // each canary picks its users apart from the others
			if len(canaries) > 1 && !versions.IsRoutedOnly(name) {
				audiences = append(audiences, []string{name})
			}
		}
	}
	for _, canaries := range audiences {
		library, err := versions.Serve(stages, canaries)
		if library == versions.Own {
			err = nil // nothing is released, and its mistakes are those found below
		}
		if err != nil {
			return nil, err
		}
		for _, name := range library.Catalogue.Names() {
			if skill := library.Find(name); skill.IsComposite() && skill.Runnable() != nil {
				first, _, _ := strings.Cut(skill.Runnable().Error(), "\n")
				broken[name] = cmp.Or(broken[name], first)
			}
		}
	}
	return broken, nil
}

func (m *Promotion) checkVersion(versions *project.Versions, served *workflow.Library) {
	const name = "version"
	staged := versions.Stages.Skills[m.Name]
	if staged.IsLive() {
		if live, err := versions.Open(staged.Live.Key); err == nil {
			m.Change = new(between(versions, live, served.Find(m.Name), served))
		}
	}
	switch change := m.Change; {
	case change != nil && !change.Enough && m.From == stage.Trial:
		m.Checks = append(m.Checks, failed(name, "", "the change since %s needs a %s bump; make its version %s or higher, and run again", change.From, change.Needs, change.Version))
	case staged.NumberTaken(m.Key):
		m.Checks = append(m.Checks, failed(name, "", "%s has been released with other content; raise its version, and run again", m.Version))
	case change != nil && m.From == stage.Trial && m.Version != "":
		since := cmp.Or(change.From, "a release with no version")
		m.Checks = append(m.Checks, passed(name, "%s is enough for a %s change since %s", m.Version, change.Needs, since))
	}
	for i := 0; m.Change != nil && i < len(m.Change.Breaks); i++ {
		broke := m.Change.Breaks[i]
		m.Checks = append(m.Checks, failed("workflows", "", "it breaks %s: %s; give the step a version constraint: below this version to stay, or from it once the step is adapted", broke.Workflow, broke.Why))
	}
}
