package server

import (
	"net/http"
	"slices"

	"github.com/skilldrill/skilldrill/harness/history"
	"github.com/skilldrill/skilldrill/reports"
	"github.com/skilldrill/skilldrill/reports/dashboard"
)

// runs reads only the records on the page that is asked for.
func (s *Pages) runs(r *http.Request) (dashboard.Page, error) {
	refs, err := s.Runs.List()
	kind := r.URL.Query().Get("kind")
	view := dashboard.Runs{Kinds: []dashboard.Link{
		{Text: "All", URL: "/", Current: kind == ""},
		{Text: "Golden runs", URL: "/?kind=golden", Current: kind == "golden"},
		{Text: "Under faults", URL: "/?kind=drills", Current: kind == "drills"},
	}}
	refs = slices.DeleteFunc(refs, func(ref history.Ref) bool { return kind == "golden" && ref.Faulted || kind == "drills" && !ref.Faulted })
	refs, view.Pager = pageOf(r, refs, "runs")
	view.Runs = s.Runs.Digests(refs)
	view.Trend = history.TrendOf(slices.DeleteFunc(slices.Clone(view.Runs), func(d *history.Digest) bool { return d.Faulted != (kind == "drills") }))
	return dashboard.Page{Title: "Runs", View: view}, err
}

func (s *Pages) run(r *http.Request) (dashboard.Page, error) {
	ref, err := s.Runs.Find(r.PathValue("id"))
	if err != nil {
		return dashboard.Page{}, err
	}
	result, err := ref.Assess()
	if err != nil {
		return dashboard.Page{}, err
	}
	return reports.HTMLPage(result, s.Runs.TrendUpTo(ref.ID, result)), nil
}
