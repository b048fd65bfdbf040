package faults

import (
	"cmp"
	"encoding/json"
)

// BadArguments makes a model's call with arguments that are not JSON. If the model called nothing,
// the call is to the first tool on offer.
type BadArguments struct{}

func (*BadArguments) inject(x *exchange) {
	x.rewriteCompletion(func(said completion) completion {
		tool := cmp.Or(append(said.Calls, firstTool(x.body), noSuchSkill)...)
		return completion{Calls: []string{tool}, Arguments: `{"query": not json`}
	})
}

func firstTool(request []byte) string {
	var wire struct {
		Tools []struct {
			Name     string
			Function struct{ Name string }
		}
	}
	if json.Unmarshal(request, &wire) != nil || len(wire.Tools) == 0 {
		return ""
	}
	return cmp.Or(wire.Tools[0].Function.Name, wire.Tools[0].Name)
}
