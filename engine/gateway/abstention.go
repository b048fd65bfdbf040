package gateway

import (
	"fmt"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/skilldrill/skilldrill/engine/model"
)

// CheckAbstention is for a trial that chose no skill. It says whether the model tried to and got it wrong, which is
// malformed, or said nothing, which is an error. An agent may hide either by asking again.
func (r Result) CheckAbstention(skills []string) (malformed string, err error) {
	for _, reply := range r.replies {
		if !reply.finished || reply.Aside && r.Conversation.Replies() > 0 {
			continue
		}
		for _, call := range reply.Calls {
			if !reply.byServer && (call.Name == "" || !strings.Contains(reply.request, call.Name+`"`)) {
				return fmt.Sprintf("called %q, which is not on offer", call.Name), nil
			}
		}
		if len(reply.Calls) > 0 {
			err = nil
			continue
		}
		var text string
		text, err = model.Answer(reply.Text)
		if model.HoldsCall(text, append(toolNames(gjson.Parse(reply.request)), skills...)) {
			return "a call was left unparsed in the text", nil
		}
	}
	return "", err
}
