package history_test

import (
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/skilldrill/skilldrill/engine/durable"
	"github.com/skilldrill/skilldrill/engine/failure"
	"github.com/skilldrill/skilldrill/harness/history"
	"github.com/skilldrill/skilldrill/harness/release/kept"
	"github.com/skilldrill/skilldrill/harness/release/stage"
)

var _ = Describe("a canary's figures", func() {
	began := time.Unix(1_700_000_000, 0)
	stages := func(live, canary string) []*stage.File {
		return []*stage.File{{Environment: "prod", Skills: map[string]*stage.Skill{"send": {
			Live:   &stage.Release{Key: kept.Key{Version: live}},
			Canary: &stage.Release{Key: kept.Key{Version: canary}, At: began, Rollout: &stage.Rollout{}},
		}}}}
	}
	call := func(version string, took time.Duration, kind failure.Kind) []durable.Call {
		return []durable.Call{{Skill: "send", Version: version, Took: took, Failure: kind}, {Skill: "other", Version: version}}
	}

	It("count each version's own finished calls, in real tasks of its environment since it began", func() {
		found := history.Canaries(stages("1.0.0", "2.0.0"), history.StoredTasks([]durable.Summary{
			{ID: "live", Environment: "prod", Created: began, Calls: call("1.0.0", time.Second, "")},
			{ID: "good", Environment: "prod", Created: began, Calls: call("2.0.0", 2*time.Second, "")},
			{ID: "slow", Environment: "prod", Created: began, Calls: call("2.0.0", 4*time.Second, failure.Timeout)},
			{ID: "cancelled", Environment: "prod", Created: began, Calls: call("2.0.0", 0, failure.Cancelled)},
			{ID: "before", Environment: "prod", Created: began.Add(-time.Second), Calls: call("1.0.0", 0, "")},
			{ID: "elsewhere", Environment: "test", Created: began, Calls: call("2.0.0", 0, "")},
			{ID: "stubbed", Environment: "prod", Created: began, Stubbed: true, Calls: call("2.0.0", 0, "")},
		}))
		Expect(found).To(ConsistOf(And(HaveField("Tasks", 3), HaveField("Sides", HaveExactElements(
			And(HaveField("Stage", stage.Live), HaveField("Success.Total", 1), HaveField("Mean", time.Second), HaveField("Causes", BeEmpty())),
			And(HaveField("Success.Hits", 1), HaveField("Success.Total", 2), HaveField("Mean", 3*time.Second), HaveField("P95", 4*time.Second),
				HaveField("Causes", ConsistOf(And(HaveField("Kind", failure.Timeout), HaveField("Task", "slow"))))),
		)))))
	})

	It("are withheld when neither version has a number", func() {
		Expect(history.Canaries(stages("", ""), nil)).To(ConsistOf(And(HaveField("Alike", true), HaveField("Sides", BeEmpty()))))
	})
})
