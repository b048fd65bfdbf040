package reports

import (
	"io"
	"slices"
	"strings"

	"github.com/skilldrill/skilldrill/harness"
	"github.com/skilldrill/skilldrill/harness/history"
	"github.com/skilldrill/skilldrill/reports/dashboard"
	"github.com/skilldrill/skilldrill/reports/overview"
)

// HTMLPage is a result for a browser, in the words of the other reports.
func HTMLPage(result *harness.Result, trend history.Trend) dashboard.Page {
	everything := roomFor(Style{Verbose: true})
	everything.names = 5
	view := dashboard.Run{Result: result, Trend: trend, Cases: overview.Cases(result), Facts: map[string][]string{}}
	view.Caveats = slices.Concat(sensitivityNotes(result), result.Notes)
	var reasons section
	if drills := result.Run.Drills; drills != nil {
		view.Subtitle, reasons = drillPage(result, everything, Style{}).subtitle, findingSection(result, everything)
		for _, aside := range []section{waiverSection(result), undrilledSection(drills, everything)} {
			if len(aside.items) > 0 {
				view.Asides = append(view.Asides, dashboard.Aside{Title: aside.title, Items: itemsOf(aside, nil)})
			}
		}
	} else {
		view.Subtitle, reasons = pageOf(result, roomFor(Style{})).subtitle, gateSection(result, everything)
	}
	view.Reasons = itemsOf(reasons, view.Edits())
	for i, m := range result.Models {
		view.Facts[m.Name] = modelFacts(&result.Models[i])
	}
	return dashboard.Page{Title: strings.ToUpper(string(result.Verdict.Status)) + ": " + result.Verdict.Reason(), View: view}
}

// itemsOf puts a real diff in the place of the first line that describes an edit, and drops its repeats.
func itemsOf(s section, edits []dashboard.Edit) []dashboard.Item {
	described, drawn := map[string]dashboard.Edit{}, map[string]bool{}
	for _, edit := range edits {
		described[describeEdit(edit.Edit)] = edit
	}
	items := make([]dashboard.Item, len(s.items))
	for i, entry := range s.items {
		items[i] = dashboard.Item{Status: entry.status, Text: entry.text}
		for _, line := range entry.below {
			if edit, ok := described[line]; !ok {
				items[i].Below = append(items[i].Below, line)
			} else if !drawn[edit.Skill] {
				items[i].Edits, drawn[edit.Skill] = append(items[i].Edits, edit), true
			}
		}
	}
	return items
}

func writeHTML(w io.Writer, result *harness.Result) error {
	if unread := result.Run.ReadDetails(result.Record); unread != nil { // the verdict is worth showing all the same
		noted := *result
		noted.Notes = append(slices.Clone(result.Notes), "Raw replies and timelines are missing: "+unread.Error())
		result = &noted
	}
	return dashboard.Write(w, HTMLPage(result, history.TrendBeside(result)))
}
