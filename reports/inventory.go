package reports

import (
	"fmt"
	"io"
	"strings"

	"github.com/skilldrill/skilldrill/harness/project"
	"github.com/skilldrill/skilldrill/internal/phrase"
	"github.com/skilldrill/skilldrill/reports/overview"
)

// WriteInventory draws what a project holds, and what was passed over.
func WriteInventory(w io.Writer, inventory *project.Inventory, style Style) error {
	if style.Format == JSON {
		return writeJSON(w, inventory)
	}
	p := page{headline: phrase.Plural(len(inventory.Skills), "skill") + ", " + phrase.Plural(inventory.Cases, "case")}
	if inventory.OtherPluginCases > 0 {
		p.headline += fmt.Sprintf(" (and %d left out by --plugin)", inventory.OtherPluginCases)
	}
	found := section{title: "Skills", header: []string{"Name", "Path"}, uncut: true}
	for _, skill := range inventory.Skills {
		if skill.Hidden {
			skill.Name += " (hidden)"
		}
		found.rows = append(found.rows, []string{skill.Name, skill.Path})
	}
	p.add(found)
	// Files that share a reason are listed under it.
	passed := section{title: "Passed over", uncut: true}
	for _, group := range overview.Groups(inventory.PassedOver, func(one project.PassedOver) string { return one.Why }) {
		paths := mapped(group, func(one project.PassedOver) string { return one.Path })
		passed.items = append(passed.items, item{text: strings.TrimPrefix(group[0].Why, "skipped: "), below: paths})
	}
	p.add(passed)
	return draw(w, p, style)
}
