package starter

import (
	"fmt"
	"path/filepath"
	"slices"

	"github.com/skilldrill/skilldrill/golden"
	"github.com/skilldrill/skilldrill/harness/project"
	"github.com/skilldrill/skilldrill/internal/phrase"
	"github.com/skilldrill/skilldrill/internal/problem"
	"github.com/skilldrill/skilldrill/skills"
)

// mostNamed keeps a description of a large repository on one screen.
const mostNamed = 3

// describe says what a folder with skills holds, and what stands between it and a verdict.
func (out *Outcome) describe(p *project.Project, files *project.Offline) {
	out.Found = append(describeSkills(files.Catalogue), describeCases(files.Cases))
	if count := len(files.PassedOver); count > 0 {
		out.Found = append(out.Found,
			fmt.Sprintf("%s that no run reads; `%s` says why", phrase.Plural(count, "file"), command(p, "list")))
	}
	mappings := unmapped(files)
	troubles := slices.DeleteFunc(slices.Concat(files.Errors, files.Warnings), func(one problem.Problem) bool {
		return slices.Contains(mappings, one)
	})
	for _, one := range troubles[:min(len(troubles), mostNamed)] {
		out.Warnings = append(out.Warnings, one.Error())
	}
	if count := len(files.Errors); count > 0 {
		out.Next = append(out.Next,
			fmt.Sprintf("mend %s that would stop a run; `%s` lists all", phrase.Plural(count, "mistake"), command(p, "lint")))
	}
	for _, one := range mappings {
		out.Next = append(out.Next, one.Error())
	}
	if len(mappings) == 0 && !slices.ContainsFunc(firmlyLabelled(files.Cases), judgesSkill) {
		out.Next = append(out.Next, "write requests as your users would type them, in "+filepath.Join(p.Dir, blankCases))
	}
	out.Next = append(out.Next, command(p, "run"),
		fmt.Sprintf("after an edit, `%s` fails on regressions since the last commit", command(p, "run", "--base", "HEAD")))
}

// describeUnread is for a folder whose skills all lie where a run does not look.
func (out *Outcome) describeUnread(p *project.Project, paths []string) {
	out.Found = []string{fmt.Sprintf("%s of skills that no run reads: %s",
		phrase.Plural(len(paths), "file"), phrase.List(paths, mostNamed))}
	out.Next = []string{
		fmt.Sprintf("name your skills under `skills:` in %s, then check with `%s`", p.File, command(p, "list")),
	}
}

func describeSkills(catalogue *skills.Catalogue) []string {
	names, plugins := catalogue.Names(), catalogue.Plugins()
	text := phrase.Plural(len(names), "skill")
	if len(names) > 0 {
		text += ": " + phrase.List(names, mostNamed)
	}
	if len(plugins) == 0 {
		return []string{text}
	}
	ofPlugins := phrase.Plural(len(plugins), "plugin") + ": " + phrase.List(plugins, mostNamed)
	if len(plugins) > 1 {
		ofPlugins += "; --plugin NAME tests one alone"
	}
	return []string{text, ofPlugins}
}

func describeCases(cases []golden.Case) string {
	if len(cases) == 0 {
		return "no cases that a run can read"
	}
	var paths []string
	for _, c := range cases {
		paths = append(paths, c.Source.Path)
	}
	text := phrase.Plural(len(cases), "case") + " in " + phrase.List(sortedSet(paths), mostNamed)
	if weak := len(cases) - len(firmlyLabelled(cases)); weak > 0 {
		text += fmt.Sprintf("; %d with weak labels, which count only with --base or a baseline", weak)
	}
	return text
}

// judgesSkill reports whether a case fails when a skill stops working.
func judgesSkill(c golden.Case) bool { return c.Positive() || c.Task != nil }

func firmlyLabelled(cases []golden.Case) []golden.Case {
	return slices.DeleteFunc(slices.Clone(cases), func(c golden.Case) bool { return c.Weak })
}

// unmapped returns the warnings that suggest a mapping for files of cases in a format of their own.
func unmapped(files *project.Offline) problem.List {
	return slices.DeleteFunc(slices.Clone(files.Warnings), func(one problem.Problem) bool {
		return one.Kind != problem.NeedsMapping
	})
}

// command spells a command on the project, to be run from the current folder.
func command(p *project.Project, words ...string) string {
	if p.Dir != "." {
		words = append(words, "--config", p.File)
	}
	return phrase.Command(append([]string{"skilldrill"}, words...)...)
}
