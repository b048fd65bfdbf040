package main

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/skilldrill/skilldrill/faults"
	"github.com/skilldrill/skilldrill/golden"
	"github.com/skilldrill/skilldrill/harness/project"
	"github.com/skilldrill/skilldrill/harness/release/stage"
	"github.com/skilldrill/skilldrill/reports"
)

// choicesKey is the annotation that lists a flag's only values.
const choicesKey = "choices"

func offer[T ~string](flags *pflag.FlagSet, name string, choices ...T) {
	names := make([]string, len(choices))
	for i, choice := range choices {
		names[i] = string(choice)
	}
	_ = flags.SetAnnotation(name, choicesKey, names) // its caller has just declared the flag
}

// candidates lists what may be typed for a verb.
type candidates func(*cobra.Command) []string

func fixed(choices ...string) candidates { return func(*cobra.Command) []string { return choices } }

// fromProject only reads the project's files: a tab starts no server and fetches nothing.
func fromProject(w *world, list func(*project.Project) []string) candidates {
	return func(command *cobra.Command) []string {
		var flags project.Flags
		flags.Config, _ = command.Flags().GetString("config") // not every verb has these
		flags.Skills, _ = command.Flags().GetStringArray("skills")
		if p, _ := project.Open(flags, w.getenv); p != nil {
			return list(p)
		}
		return nil
	}
}

func skillNames(p *project.Project) []string {
	library, _ := p.LoadLibrary() // the names that could be read are still of use
	return library.Catalogue.Names()
}

func faultNames(*cobra.Command) (kinds []string) {
	for _, kind := range faults.Kinds() {
		kinds = append(kinds, kind.Name)
	}
	return kinds
}

// addCompletions teaches a verb, and those below it, the values of their flags and arguments.
func addCompletions(w *world, verb *cobra.Command) {
	skills := fromProject(w, skillNames)
	byFlag := map[string]candidates{
		"skill": skills, "live-skill": skills, "live-once": skills, "use": skills, "fault": faultNames,
		"model": fromProject(w, func(p *project.Project) []string { return p.Targets().Known() }), "env": fromProject(w, (*project.Project).Environments),
		"kind": fixed(string(golden.RoutingCase), string(golden.SkillCase), string(golden.WorkflowCase), string(golden.AgentCase)),
	}
	if verb.Name() == "promote" {
		byFlag["to"] = fixed(string(stage.Canary), string(stage.Live))
	}
	verb.Flags().VisitAll(func(flag *pflag.Flag) {
		list := byFlag[flag.Name]
		if choices := flag.Annotations[choicesKey]; choices != nil {
			list = fixed(choices...)
		}
		if list != nil {
			_ = verb.RegisterFlagCompletionFunc(flag.Name, completer(list)) // each flag is visited once
		}
	})
	_, arguments, _ := strings.Cut(verb.Use, " ")
	arguments = strings.TrimPrefix(arguments, "[")
	if strings.HasPrefix(arguments, "NAME") || strings.HasPrefix(arguments, "SKILL") || strings.HasPrefix(arguments, "WORKFLOW") {
		several := !strings.Contains(arguments, " ") && strings.Contains(arguments, "...")
		verb.ValidArgsFunction = func(command *cobra.Command, args []string, typed string) ([]string, cobra.ShellCompDirective) {
			found, directive := completer(skills)(command, args, typed)
			return slices.DeleteFunc(found, func(name string) bool { return len(args) > 0 && !several || slices.Contains(args, name) }), directive
		}
	}
	for _, below := range verb.Commands() {
		addCompletions(w, below)
	}
}

func completer(list candidates) cobra.CompletionFunc {
	return func(command *cobra.Command, _ []string, typed string) (found []string, _ cobra.ShellCompDirective) {
		earlier := typed[:strings.LastIndex(typed, ",")+1]
		for _, name := range list(command) {
			// A shell may expand what it is offered, and a name comes from a file.
			if strings.HasPrefix(earlier+name, typed) && reports.Plain(name) == name && !strings.ContainsAny(name, "$`\\\"'<>;&|()") {
				found = append(found, earlier+name)
			}
		}
		return found, cobra.ShellCompDirectiveNoFileComp
	}
}
