package harness

import (
	"slices"

	"github.com/skilldrill/skilldrill/engine/route"
	"github.com/skilldrill/skilldrill/harness/project"
	"github.com/skilldrill/skilldrill/harness/record"
)

// leaveOutModels puts builtin in place of the language models, and says what went. That is nil if there were none.
func leaveOutModels(contents *project.Contents) *record.Unmeasured {
	left := &record.Unmeasured{StandIn: !slices.ContainsFunc(contents.Models, project.Model.Builtin)}
	for _, model := range contents.Models {
		if !model.Builtin() {
			left.Models = append(left.Models, model.Name)
		}
	}
	if len(left.Models) == 0 {
		return nil
	}
	contents.Models = slices.DeleteFunc(contents.Models, func(m project.Model) bool { return !m.Builtin() })
	if left.StandIn {
		contents.Models = []project.Model{{Model: record.Model{Name: route.BuiltinName}}}
	}
	return left
}
