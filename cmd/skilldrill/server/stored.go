package server

import (
	"cmp"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/skilldrill/skilldrill/engine/durable"
	"github.com/skilldrill/skilldrill/engine/task"
	"github.com/skilldrill/skilldrill/harness/history"
	"github.com/skilldrill/skilldrill/harness/tasks"
	"github.com/skilldrill/skilldrill/reports"
	"github.com/skilldrill/skilldrill/reports/dashboard"
)

const (
	storedURL = "/tasks/stored"
	// window is the most tasks that one query reads, which keeps the page quick however many are stored.
	window       = 5000
	shownWaiting = 10
	inDoubt      = "in_doubt" // a filter beside the states
)

// firstTasks shows the stored tasks if there is a store, and else those of runs.
func (s *Pages) firstTasks(r *http.Request) (dashboard.Page, error) {
	if _, open, _ := s.Host.reach(r.Context(), false); open { // the tab of stored tasks tells of any trouble
		return s.stored(r)
	}
	return s.tasks(r)
}

func (s *Pages) stored(r *http.Request) (dashboard.Page, error) {
	view := dashboard.Stored{Sources: tabs(storedURL), URL: storedURL, ReadOnly: s.Host.ReadOnly}
	var trouble error
	list := func(states ...task.StateName) ([]durable.Summary, bool) {
		found, more, err := s.Host.List(r.Context(), durable.Query{States: states, Limit: window})
		trouble = cmp.Or(trouble, err)
		return found, more
	}
	newest, more := list()
	if trouble != nil {
		view.Trouble = trouble.Error()
		return dashboard.Page{Title: "Tasks", View: view}, nil //nolint:nilerr // the other tabs stay within reach
	}
	counted := history.StoredTasks(newest)
	view.Figures, view.Read, view.Older = history.FiguresOf(counted), len(newest), more
	stages, err := s.Host.Stages(r.Context())
	if view.Canaries = history.Canaries(stages, counted); err != nil {
		view.Trouble = err.Error()
	}

	waiting, moreWaiting := list(task.HumanApproval)
	slices.SortStableFunc(waiting, func(a, b durable.Summary) int { return a.Updated.Compare(b.Updated) })
	view.Waiting, view.AllWaiting = rowsOf(waiting[:min(len(waiting), shownWaiting)]), dashboard.Count{N: len(waiting), More: moreWaiting}
	runnable, moreRunnable := list(durable.RunnableStates()...)
	view.Unattended = dashboard.Count{N: len(slices.DeleteFunc(runnable, func(s durable.Summary) bool { return s.Running })), More: moreRunnable}

	for _, summary := range newest {
		if summary.State.Ended() && len(summary.InDoubt) > 0 {
			view.InDoubt.N, view.InDoubt.More = view.InDoubt.N+1, more
		}
	}

	listed, filter := newest, r.URL.Query().Get("state")
	view.Filters, view.UnderWay, view.Doubts, view.Cut = filters(filter), filterURL(underWay()), filterURL(inDoubt), more
	if filter == inDoubt {
		listed, view.Cut, err = s.Host.List(r.Context(), durable.Query{InDoubt: true, Limit: window})
		trouble = cmp.Or(trouble, err)
	} else if filter != "" {
		states, err := tasks.ParseStates(filter)
		if err != nil {
			return dashboard.Page{}, invalidf("%w", err)
		}
		listed, view.Cut = list(states...)
	}
	listed, view.Pager = pageOf(r, listed, "tasks")
	view.Tasks = rowsOf(listed)
	return dashboard.Page{Title: "Tasks", View: view}, trouble
}

func rowsOf(found []durable.Summary) (rows []dashboard.StoredRow) {
	for _, summary := range found {
		rows = append(rows, dashboard.StoredRow{Summary: summary, URL: taskURL(summary.ID), Note: reports.TaskNote(summary)})
	}
	return rows
}

func taskURL(id string) string { return storedURL + "/" + url.PathEscape(id) }

func filterURL(states string) string { return storedURL + "?state=" + states + "#tasks" }

func underWay() string {
	var names []string
	for _, state := range durable.RunnableStates() {
		names = append(names, string(state))
	}
	return strings.Join(names, ",")
}

func filters(current string) (links []dashboard.Link) {
	for _, filter := range [][2]string{
		{"All", ""},
		{"Waiting for a person", string(task.HumanApproval)},
		{"Write in doubt", inDoubt},
		{"Under way", underWay()},
		{"Done", string(task.Done)},
		{"Failed", string(task.Failed)},
		{"Rejected", string(task.Rejected)},
		{"Cancelled", string(task.Cancelled)},
	} {
		links = append(links, dashboard.Link{Text: filter[0], URL: filterURL(filter[1]), Current: strings.EqualFold(filter[1], current)})
	}
	return links
}
