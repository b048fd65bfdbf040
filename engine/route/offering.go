package route

import (
	"fmt"
	"slices"
	"strings"

	"github.com/skilldrill/skilldrill/engine/model"
	"github.com/skilldrill/skilldrill/skills"
)

// offering is one catalogue as a model is shown it, with the way to read the model's reply.
type offering struct {
	tools   []model.Tool
	listing string // for the system prompt
	overrun Overrun
	// hostViews is a hash of what the budget's host sees differently, or "" if there is nothing.
	hostViews string
	read      func(reply model.Reply, into *Decision)
}

func offer(config model.Config, listings []skills.Listing) offering {
	isOffered := func(l skills.Listing) bool { return !l.Hidden || !l.For(config.Budget.Host).Hidden }
	switch {
	case !slices.ContainsFunc(listings, isOffered): // as for a step's prompt
		return offerTools(nil)
	case config.Offer == model.AsList:
		return offerList(listings, config.Budget) // the budget's host decides what is hidden
	case config.Offer == model.AsJSON:
		return offerJSON(Offered(listings))
	default:
		return offerTools(Offered(listings))
	}
}

const lostCall = "the endpoint could not parse the model's call"

// CheckUnparsed keeps a reply that tried to make a call, and has none, from passing as an abstention.
func (d *Decision) CheckUnparsed(reply model.Reply, names []string) {
	switch {
	case len(reply.Calls) > 0:
	case reply.CallLost:
		d.Malformed = lostCall
	case model.HoldsCall(reply.Text, names):
		d.Malformed = "a call was left unparsed in the text"
	}
}

func offerTools(listings []skills.Listing) offering {
	tools, skillOf := Tools(listings)
	var names []string
	for tool, skill := range skillOf {
		if names = append(names, tool); skill != tool {
			names = append(names, skill)
		}
	}
	return offering{tools: tools, read: func(reply model.Reply, decision *Decision) {
		for _, call := range reply.Calls {
			if skill, offered := skillOf[call.Name]; offered {
				decision.add(Call{Skill: skill, Arguments: call.Arguments})
			} else if skill, _ := skills.ResolveAmong(listings, call.Name); isPluginSkill(listings, skill) {
				decision.add(Call{Skill: skill, Arguments: call.Arguments})
			} else {
				decision.Malformed = fmt.Sprintf("called %q, which is not on offer", call.Name)
			}
		}
		decision.CheckUnparsed(reply, names)
	}}
}

func isPluginSkill(listings []skills.Listing, name string) bool {
	return slices.ContainsFunc(Offered(listings), func(l skills.Listing) bool { return l.Prefix != "" && l.Name == name })
}

// Choose adds a call that names its skill in its own words. no_skill adds nothing, and any other name that is not on offer is malformed.
func (d *Decision) Choose(call Call, offered []skills.Listing) {
	call.Skill, _ = skills.ResolveAmong(offered, call.Skill) // an ambiguous name is not on offer
	if slices.ContainsFunc(offered, func(l skills.Listing) bool { return l.Name == call.Skill }) {
		d.add(call)
	} else if call.Skill != skills.NoSkill {
		d.Malformed = fmt.Sprintf("chose %q, which is not on offer", call.Skill)
	}
}

func (d *Decision) add(call Call) {
	if !readable(call.Arguments) {
		d.Malformed = fmt.Sprintf("the arguments for %s are not a JSON object", call.Skill)
	}
	d.Calls = append(d.Calls, call)
	if !slices.Contains(d.Fired, call.Skill) {
		d.Fired = append(d.Fired, call.Skill)
	}
}

// entry is a skill's line in a list.
func entry(listing skills.Listing) string {
	if description := strings.Join(strings.Fields(listing.Description), " "); description != "" {
		return "\n- " + listing.Name + ": " + description
	}
	return "\n- " + listing.Name
}
