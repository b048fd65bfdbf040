package server

import (
	"cmp"
	"fmt"
	"io/fs"
	"net/http"
	"slices"

	"github.com/skilldrill/skilldrill/harness/history"
	"github.com/skilldrill/skilldrill/internal/phrase"
	"github.com/skilldrill/skilldrill/reports/dashboard"
)

// Tasks from runs have a tab each, and their figures are never pooled.
const casesURL, drillsURL = "/tasks/cases", "/tasks/drills"

func tabs(current string) []dashboard.Link {
	return []dashboard.Link{
		{Text: "Stored", URL: storedURL, Current: current == storedURL},
		{Text: "From cases", URL: casesURL, Current: current == casesURL},
		{Text: "Under faults", URL: drillsURL, Current: current == drillsURL},
	}
}

// tabOf returns the address of the tab that is asked for.
func tabOf(r *http.Request) (string, error) {
	name := cmp.Or(r.PathValue("source"), "cases")
	if tab := "/tasks/" + name; tab == casesURL || tab == drillsURL {
		return tab, nil
	}
	return "", fmt.Errorf("tasks from %q: %w", name, fs.ErrNotExist)
}

func (s *Pages) tasks(r *http.Request) (dashboard.Page, error) {
	tab, err := tabOf(r)
	if err != nil {
		return dashboard.Page{}, err
	}
	about := "The tasks of skill and workflow cases in the newest %s. " +
		"A case may expect its task to fail, and most backends are stubs."
	if tab == drillsURL {
		about = "The tasks in the newest %s with injected faults. Their backends were broken on purpose, " +
			"and a drill keeps its task only if it failed or was inconclusive."
	}
	tasks, err := s.Runs.Tasks(tab == drillsURL, s.Newest)
	view := dashboard.Tasks{Sources: tabs(tab), URL: tab, Figures: history.FiguresOf(tasks)}
	view.About, view.State = fmt.Sprintf(about, phrase.Plural(s.Newest, "run")), r.URL.Query().Get("state")
	if view.State != "" {
		tasks = slices.DeleteFunc(tasks, func(t history.Task) bool { return string(t.State) != view.State })
	}
	view.Tasks, view.Pager = pageOf(r, tasks, "tasks")
	return dashboard.Page{Title: "Tasks", View: view}, err
}

func (s *Pages) task(r *http.Request) (dashboard.Page, error) {
	tab, err := tabOf(r)
	if err != nil {
		return dashboard.Page{}, err
	}
	trace, err := s.Runs.Trace(r.PathValue("id"))
	if err != nil {
		return dashboard.Page{}, err
	}
	view := dashboard.Task{Trace: trace, Back: dashboard.Link{Text: "all tasks", URL: tab}}
	return dashboard.Page{Title: string(trace.State) + ": " + cmp.Or(trace.Workflow, trace.ID), View: view}, nil
}
