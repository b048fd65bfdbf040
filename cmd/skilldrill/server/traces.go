package server

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"net/http"
	"slices"

	"github.com/skilldrill/skilldrill/engine"
	"github.com/skilldrill/skilldrill/harness/history"
	"github.com/skilldrill/skilldrill/internal/phrase"
	"github.com/skilldrill/skilldrill/reports/dashboard"
)

// TaskStore is anywhere that tasks are kept.
type TaskStore interface {
	// Tasks lists them, newest first.
	Tasks(ctx context.Context) ([]history.Task, error)
	// Trace finds one by its id in that list, or fails with fs.ErrNotExist.
	Trace(ctx context.Context, id string) (*engine.Trace, error)
}

// Source is a tab of the tasks page. Its figures are never pooled with another's.
type Source struct {
	Name  string // in addresses
	Title string
	About string
	Store TaskStore
}

func (s Source) url() string { return "/tasks/" + s.Name }

// StoredTasks are the sources that lie in the newest stored runs.
func StoredTasks(runs *history.Archive, newest int) []Source {
	within := "the newest " + phrase.Plural(newest, "run")
	return []Source{
		{"cases", "From cases", "The tasks of skill and workflow cases in " + within + ". A case may expect its task to fail, and most backends are stubs.", history.Traces{Archive: runs, Runs: newest}},
		{"drills", "Under faults", "The tasks in " + within + " with injected faults. Their backends were broken on purpose, and a drill keeps its task only if it failed or was inconclusive.", history.Traces{Archive: runs, Runs: newest, Faulted: true}},
	}
}

func (s *Pages) source(r *http.Request) (Source, error) {
	name := r.PathValue("source")
	if i := slices.IndexFunc(s.Sources, func(source Source) bool { return name == "" || source.Name == name }); i >= 0 {
		return s.Sources[i], nil
	}
	return Source{}, fmt.Errorf("tasks from %q: %w", name, fs.ErrNotExist)
}

func (s *Pages) tabs(current string) []dashboard.Link {
	links := []dashboard.Link{{Text: "Stored", URL: storedURL, Current: current == storedURL}}
	for _, source := range s.Sources {
		links = append(links, dashboard.Link{Text: source.Title, URL: source.url(), Current: current == source.url()})
	}
	return links
}

func (s *Pages) tasks(r *http.Request) (dashboard.Page, error) {
	source, err := s.source(r)
	if err != nil {
		return dashboard.Page{}, err
	}
	tasks, err := source.Store.Tasks(r.Context())
	view := dashboard.Tasks{About: source.About, URL: source.url(), Figures: history.FiguresOf(tasks), State: r.URL.Query().Get("state")}
	view.Sources = s.tabs(source.url())
	if view.State != "" {
		tasks = slices.DeleteFunc(slices.Clone(tasks), func(t history.Task) bool { return string(t.State) != view.State })
	}
	view.Tasks, view.Pager = pageOf(r, tasks, "tasks")
	return dashboard.Page{Title: "Tasks", View: view}, err
}

func (s *Pages) task(r *http.Request) (dashboard.Page, error) {
	source, err := s.source(r)
	if err != nil {
		return dashboard.Page{}, err
	}
	trace, err := source.Store.Trace(r.Context(), r.PathValue("id"))
	if err != nil {
		return dashboard.Page{}, err
	}
	view := dashboard.Task{Trace: trace, Back: dashboard.Link{Text: "all tasks", URL: source.url()}}
	return dashboard.Page{Title: string(trace.State) + ": " + cmp.Or(trace.Workflow, trace.ID), View: view}, nil
}
