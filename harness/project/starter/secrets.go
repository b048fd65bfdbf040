package starter

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/skilldrill/skilldrill/engine/workflow"
	"github.com/skilldrill/skilldrill/golden"
	"github.com/skilldrill/skilldrill/harness/project"
	"github.com/skilldrill/skilldrill/harness/target"
	"github.com/skilldrill/skilldrill/internal/lazy"
	"github.com/skilldrill/skilldrill/internal/secret"
	"github.com/skilldrill/skilldrill/internal/textfile"
)

// A runner sets these itself, and a secret that nobody defined would leave them empty.
var setByRunner = lazy.Regexp(`^(?:CI|RUNNER_\w+|GITHUB_(?:ACTIONS|ACTOR|REPOSITORY|SHA|REF|WORKSPACE|\w+_URL))$`)

// secretsOf names the variables that a use's job reads from its environment.
func secretsOf(use string, p *project.Project, files *project.Offline) []string {
	names := listingSecrets(p)
	if use == drill {
		return names
	}
	asked := *p
	if use == release {
		asked.DefaultModels = releaseModels(p)
	}
	targets, _ := asked.Models() // gapsOf reports the mistakes
	for _, t := range targets {
		names = append(names, t.Variables...)
	}
	prompts := func(t *target.Target) bool { return t.Prompts }
	for _, c := range files.Cases {
		for _, skill := range calledBy(c, files.Library) {
			if own := skill.Executor.ModelChoice(); own != nil && own.Name != "" && slices.ContainsFunc(targets, prompts) {
				asked.DefaultModels = []string{own.Name}
				if named, _ := asked.Models(); len(named) > 0 && named[0].Prompts {
					names = append(names, named[0].Variables...)
				}
			}
			// A run calls no backend that a stub stands in for, and none that it could write to.
			stubbed := skill.Executor != nil && skill.Executor.Remote() && files.Stubs != nil && files.Stubs.Serves(skill.Name)
			if !stubbed && !skill.Writes() {
				names = append(names, p.Servers().SecretsOf(skill.Executor)...)
			}
		}
	}
	return passable(names)
}

// listingSecrets are those that it takes to read the catalogue at all.
func listingSecrets(p *project.Project) []string { return passable(p.Servers().ListingSecrets()) }

// calledBy returns the skills that a run of the case may execute.
func calledBy(c golden.Case, library *workflow.Library) (called []*workflow.Skill) {
	if c.Task == nil || c.Kind() == golden.DrillCase {
		return nil
	}
	if c.Task.Depends != "" {
		for _, name := range c.Task.Called {
			called = append(called, library.Find(name))
		}
		return called
	}
	// The case is not bound while some skills are unread, so its own stubs are not taken into account.
	for _, name := range library.Catalogue.Names() {
		if c.Task.Target == "" || c.Task.Target == name {
			called = append(called, library.Find(name).Parts()...)
		}
	}
	return called
}

func passable(names []string) []string {
	return slices.DeleteFunc(sortedSet(names), func(name string) bool {
		return !target.IsVariableName(name) || setByRunner().MatchString(name) || secret.IsMachineVariable(name)
	})
}

// An envEntry is a line of a step's env. Value is an expression of GitHub's.
type envEntry struct{ Variable, Value string }

func envOf(use string, variables []string) (env []envEntry) {
	const notFromFork = "(github.event_name != 'pull_request' || " +
		"github.event.pull_request.head.repo.full_name == github.repository)"
	for _, variable := range variables {
		value := "secrets." + githubSecret(variable)
		if use == skillChange || use == drill {
			value = notFromFork + " && " + value + " || ''"
		}
		env = append(env, envEntry{variable, value})
	}
	return env
}

const githubToken = "GITHUB_TOKEN" // every job has this secret

// githubSecret names the secret that holds a variable. GitHub lets nobody define one that begins with GITHUB_.
func githubSecret(variable string) string {
	if variable != githubToken && strings.HasPrefix(strings.ToUpper(variable), "GITHUB_") {
		return "SKILLDRILL_" + variable
	}
	return variable
}

// secretsToGive names the secrets that the user must define.
func secretsToGive(use string, variables []string) (names []string) {
	if use == gitlab {
		return variables
	}
	for _, variable := range variables {
		if variable != githubToken {
			names = append(names, githubSecret(variable))
		}
	}
	return names
}

// warnOfUnpassed names the secrets that the project has come to need since a workflow was written.
func (out *Outcome) warnOfUnpassed(path string, variables []string) {
	text, err := textfile.Read(path)
	if err != nil {
		return
	}
	missing := slices.DeleteFunc(slices.Clone(variables), func(name string) bool {
		return regexp.MustCompile(`\b` + name + `\b`).Match(text)
	})
	if len(missing) > 0 {
		out.Warnings = append(out.Warnings, fmt.Sprintf(
			"%s does not pass %s; add that to its env, or delete the file and run this again",
			path, strings.Join(missing, ", ")))
	}
}

func sortedSet(names []string) []string { return slices.Compact(slices.Sorted(slices.Values(names))) }
