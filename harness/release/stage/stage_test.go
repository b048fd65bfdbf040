package stage_test

import (
	"fmt"
	"path/filepath"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/skilldrill/skilldrill/golden"
	"github.com/skilldrill/skilldrill/harness/release/kept"
	"github.com/skilldrill/skilldrill/harness/release/stage"
)

func releaseOf(version string) stage.Release {
	return stage.Release{Key: kept.Key{Name: "greet", Version: version, Content: "hash-" + version}, Evidence: stage.Evidence{Run: "run"}}
}

func percent(n int) *stage.Rollout { return &stage.Rollout{Share: new(golden.OutOf(n, 100))} }

var _ = Describe("A rollout", func() {
	one, two := releaseOf("1.0.0").Key, releaseOf("2.0.0").Key
	usersWho := func(meet func(stage.Audience) bool) (n int) {
		for i := range 10_000 {
			if meet(stage.Audience{User: fmt.Sprint(i)}) {
				n++
			}
		}
		return n
	}

	DescribeTable("takes about its share, and drops nobody as it grows", func(share, within int) {
		now, later := percent(share), percent(min(share+10, 100))
		Expect(usersWho(func(a stage.Audience) bool { return now.Includes(one, a) })).To(BeNumerically("~", share*100, within))
		Expect(usersWho(func(a stage.Audience) bool { return now.Includes(one, a) && !later.Includes(one, a) })).To(BeZero())
	}, Entry(nil, 0, 0), Entry(nil, 1, 35), Entry(nil, 10, 100), Entry(nil, 50, 170), Entry(nil, 100, 0))

	It("picks the users of each version independently", func() {
		tenth := percent(10)
		Expect(usersWho(func(a stage.Audience) bool { return tenth.Includes(one, a) && tenth.Includes(two, a) })).To(BeNumerically("~", 100, 35))
	})

	It("takes a request with no user only at 100%", func() {
		Expect(percent(99).Includes(one, stage.Audience{})).To(BeFalse())
		Expect(percent(100).Includes(one, stage.Audience{})).To(BeTrue())
	})

	It("needs every attribute, and prefers a given one to the input's", func() {
		rollout := &stage.Rollout{Where: map[string][]string{"region": {"eu"}, "beta": {"true"}}}
		input := map[string]any{"region": "eu", "beta": true}
		Expect(rollout.Includes(one, stage.Audience{}.WithInput(input))).To(BeTrue())
		Expect(rollout.Includes(one, stage.Audience{}.WithInput(map[string]any{"region": "eu"}))).To(BeFalse())
		Expect(rollout.Includes(one, stage.Audience{Attributes: map[string]string{"region": "us"}}.WithInput(input))).To(BeFalse())
	})
})

var _ = Describe("A skill's stages", func() {
	var skill *stage.Skill
	BeforeEach(func() {
		skill = &stage.Skill{}
		skill.Move(releaseOf("1"), stage.Live, "")
		skill.Move(releaseOf("2"), stage.Live, "")
		skill.Move(releaseOf("3"), stage.RolledBack, "")
		skill.Move(releaseOf("4"), stage.Canary, "")
	})

	It("offer the canary to its audience alone, then the live and earlier versions, and none that was rolled back", func() {
		Expect(skill.Lineup(nil, true)).To(Equal([]kept.Key{releaseOf("4").Key, releaseOf("2").Key, releaseOf("1").Key}))
		Expect(skill.Lineup(nil, false)).To(Equal([]kept.Key{releaseOf("2").Key, releaseOf("1").Key}))
	})

	It("are stored within the project, whatever the environment is called", func() {
		project := GinkgoT().TempDir()
		file, err := stage.Read(project, "../eu west")
		Expect(err).NotTo(HaveOccurred())
		file.Skills["greet"] = skill
		Expect(file.Save()).To(Succeed())
		Expect(filepath.Dir(file.Path)).To(Equal(filepath.Join(project, stage.Dir)))
		Expect(stage.Environments(project)).To(ConsistOf(file))
	})
})
