package route

import (
	"strings"

	"github.com/skilldrill/skilldrill/engine/model"
	"github.com/skilldrill/skilldrill/skills"
)

const (
	jsonPreamble = "Choose the skills that the user's last message needs. Do not answer the message itself.\n\nSkills:"
	jsonForm     = "\n\nReply with one JSON object and nothing else:\n" + `{"skills": [{"name": "NAME", "arguments": {}}]}` +
		"\nFill in the arguments by the skill's schema, if it has one. If no skill fits, reply:\n" + `{"skills": []}`
)

func offerJSON(listings []skills.Listing) offering {
	var list strings.Builder
	for _, listing := range listings {
		if list.WriteString(entry(listing)); listing.InputSchema != nil {
			list.WriteString("\n  Schema: " + string(listing.InputSchema))
		}
	}
	return offering{listing: jsonPreamble + list.String() + jsonForm, read: func(reply model.Reply, decision *Decision) {
		if reply.CallLost {
			decision.Malformed = lostCall
			return
		}
		calls, err := readAnswer(reply.Text)
		if len(reply.Calls) > 0 { // some servers take an answer that looks like a call out of the text
			calls, err = nil, nil
			for _, call := range reply.Calls {
				calls = append(calls, Call{Skill: call.Name, Arguments: call.Arguments})
			}
		}
		if err != nil {
			decision.Malformed = err.Error()
		}
		for _, call := range calls {
			decision.Choose(call, listings)
		}
	}}
}
