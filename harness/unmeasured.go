package harness

import (
	"slices"

	"github.com/skilldrill/skilldrill/harness/project"
	"github.com/skilldrill/skilldrill/harness/record"
	"github.com/skilldrill/skilldrill/harness/target"
)

// leaveOutModels puts builtin in place of the targets that make calls, and says what went. That is nil if there were none.
func leaveOutModels(contents *project.Contents) *record.Unmeasured {
	left := &record.Unmeasured{}
	contents.Models = slices.DeleteFunc(contents.Models, func(t *target.Target) bool {
		if !t.Free {
			left.Models = append(left.Models, t.Name)
		}
		return !t.Free
	})
	if len(left.Models) == 0 {
		return nil
	}
	if left.StandIn = len(contents.Models) == 0; left.StandIn {
		contents.Models = []*target.Target{target.Builtin()}
	}
	return left
}
