package faults

import (
	"cmp"

	"github.com/skilldrill/skilldrill/faults/modelstub"
)

// BadArguments makes a model's call with arguments that are not JSON. If the model called nothing,
// the call is to the first tool on offer.
type BadArguments struct{}

func (*BadArguments) inject(x *exchange) {
	x.rewriteCompletion(func(said completion) completion {
		asked, _ := modelstub.ReadRequest(x.request, x.body) // one that cannot be read offers no tools
		for _, tool := range asked.Tools {
			said.Calls = append(said.Calls, tool.Name)
		}
		return completion{Calls: []string{cmp.Or(append(said.Calls, noSuchSkill)...)}, Arguments: `{"query": not json`}
	})
}
