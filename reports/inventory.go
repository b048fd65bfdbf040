package reports

import (
	"fmt"
	"io"
	"strings"

	"github.com/skilldrill/skilldrill/harness/project"
	"github.com/skilldrill/skilldrill/internal/phrase"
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
	passed, place := section{title: "Passed over", uncut: true}, map[string]int{}
	for _, one := range inventory.PassedOver {
		if _, known := place[one.Why]; !known {
			place[one.Why] = len(passed.items)
			passed.items = append(passed.items, item{text: strings.TrimPrefix(one.Why, "skipped: ")})
		}
		listed := &passed.items[place[one.Why]]
		listed.below = append(listed.below, one.Path)
	}
	p.add(passed)
	return draw(w, p, style)
}
