package route

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/skilldrill/skilldrill/engine/model"
	"github.com/skilldrill/skilldrill/internal/phrase"
	"github.com/skilldrill/skilldrill/skills"
	"github.com/skilldrill/skilldrill/skills/budget"
	"github.com/skilldrill/skilldrill/skills/hosts"
)

const (
	loadTool       = "load_skill"
	loadParameters = `{"type":"object","properties":{"name":{"type":"string","description":"The skill's name, as the list has it."}},"required":["name"]}`
	listPreamble   = "Skills hold instructions for particular tasks. If the user's request fits a skill below, call " + loadTool +
		" with its name before you answer. If none fits, answer without one.\n\nSkills:"
)

// Overrun is what a listing budget took from the list that a model saw.
type Overrun struct {
	Cut    int `json:"cut,omitempty"`    // descriptions
	Hidden int `json:"hidden,omitempty"` // skills
	// Withheld counts the skills that the host would skip, or keep from its model, whatever the room.
	Withheld int `json:"withheld,omitempty"`
	// Unseen names the hidden and the withheld skills. They are too many to store with each trial.
	Unseen []string `json:"-"`
}

// Explain says which of the expected skills the model never saw, or is "" if it saw them all.
func (o Overrun) Explain(expected []string) string {
	unseen := slices.DeleteFunc(slices.Clone(expected), func(name string) bool { return !slices.Contains(o.Unseen, name) })
	switch {
	case len(unseen) == 0:
		return ""
	case o.Hidden == 0:
		return "the host does not offer " + strings.Join(unseen, ", ") + " to the model"
	default:
		return "the listing budget hid " + strings.Join(unseen, ", ") + " from the model"
	}
}

// String says what the budget did, and is empty if all fitted.
func (o Overrun) String() string {
	var parts []string
	if o.Hidden > 0 {
		parts = append(parts, "hid "+phrase.Plural(o.Hidden, "skill"))
	}
	if o.Cut > 0 {
		parts = append(parts, "cut "+phrase.Plural(o.Cut, "description"))
	}
	var clauses []string
	if o.Withheld > 0 {
		clauses = append(clauses, "the host does not offer "+phrase.Plural(o.Withheld, "skill"))
	}
	if len(parts) > 0 {
		clauses = append(clauses, "the listing budget "+strings.Join(parts, " and "))
	}
	return strings.Join(clauses, ", and ")
}

func offerList(listings []skills.Listing, room budget.Budget) offering {
	fitted := budget.Fit(listings, room)
	var list strings.Builder
	names := []string{loadTool}
	for _, listing := range fitted.Shown {
		list.WriteString(entry(listing))
		names = append(names, listing.Name)
	}
	read := func(reply model.Reply, decision *Decision) {
		for _, call := range reply.Calls {
			var load struct{ Name string }
			switch {
			case call.Name != loadTool:
				decision.Malformed = fmt.Sprintf("called %q, but the only tool is %s", call.Name, loadTool)
			case json.Unmarshal([]byte(call.Arguments), &load) != nil || load.Name == "":
				decision.Malformed = "called " + loadTool + " without a name"
			default:
				decision.Choose(Call{Skill: strings.TrimSpace(load.Name)}, fitted.Shown)
			}
		}
		decision.CheckUnparsed(reply, names)
	}
	overrun := Overrun{Cut: len(fitted.Cut), Hidden: len(fitted.Hidden), Withheld: len(fitted.Withheld), Unseen: fitted.Hidden}
	for _, withheld := range fitted.Withheld {
		overrun.Unseen = append(overrun.Unseen, withheld.Skill)
	}
	return offering{
		tools:   []model.Tool{{Name: loadTool, Description: "Loads the instructions of one skill from the list.", Parameters: json.RawMessage(loadParameters)}},
		listing: listPreamble + list.String(), read: read,
		overrun: overrun, hostViews: hashOfViews(listings, room.Host),
	}
}

func hashOfViews(listings []skills.Listing, host hosts.Name) string {
	var seen Context
	for _, listing := range listings {
		if _, differs := listing.Hosts[host]; differs {
			seen.Skills = append(seen.Skills, listing.For(host))
		}
	}
	return seen.Hash()
}
