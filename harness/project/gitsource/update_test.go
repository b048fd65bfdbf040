package gitsource_test

import (
	"context"
	"os"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/skilldrill/skilldrill/harness/project/gitsource"
)

var _ = Describe("updating", func() {
	var first string
	ctx := context.Background()
	BeforeEach(func() {
		first = newUpstream()
		mustUse(team("main"))
	})

	It("names the skills that were added, removed or changed, even in the body alone", func() {
		writeSkill("invoices", "Sends bills.")
		write("team/skills/refunds/SKILL.md", read("team/skills/refunds/SKILL.md")+"More\n")
		git("rm", "-r", "skills/shipping")
		second := commit()
		moves, _, err := project(team("main")).Update(ctx, "")
		Expect(err).NotTo(HaveOccurred())
		Expect(moves).To(Equal([]gitsource.Move{{
			Source: team("main"), Old: first, New: second, Added: []string{"invoices"}, Removed: []string{"shipping"}, Changed: []string{"refunds"},
		}}))
		Expect(mustUse(team("main"))).To(ContainSubstring(second[:12]))
	})

	It("compares with the former ref after that was edited, and drops its pin", func() {
		writeSkill("refunds", "Returns cash.")
		commit()
		git("tag", "v2")
		moves, dropped, err := project(team("v2")).Update(ctx, "")
		Expect(err).NotTo(HaveOccurred())
		Expect(moves).To(ConsistOf(And(HaveField("Old", first), HaveField("Changed", ConsistOf("refunds")))))
		Expect(dropped).To(ConsistOf(HaveField("Ref", "main")))
		Expect(read(lockFile)).NotTo(ContainSubstring(first))
	})

	It("moves only the source that was named", func() {
		git("clone", "--quiet", ".", "../team-two")
		shared := project(team("main"), gitsource.Source{Git: "../team-two"})
		Expect(use(shared)).To(HaveLen(2))
		writeSkill("refunds", "Returns cash.")
		commit()
		for part, url := range map[string]string{"two": "../team-two", "../team": "../team"} {
			moves, _, err := shared.Update(ctx, part)
			Expect(err).NotTo(HaveOccurred())
			Expect(moves).To(ConsistOf(HaveField("Source.Git", url)))
		}
		Expect(shared.Paths(ctx)).To(HaveExactElements(Not(ContainSubstring(first[:12])), ContainSubstring(first[:12])))
		Expect(shared.Update(ctx, "three")).Error().To(beBadInput(`holds "three"`))
	})

	It("moves a pin that was force-pushed away, and says that it could not compare", func() {
		second := forcePush()
		Expect(os.RemoveAll(stateDir)).To(Succeed())
		moves, _, err := project(team("main")).Update(ctx, "")
		Expect(err).NotTo(HaveOccurred())
		Expect(moves).To(ConsistOf(And(HaveField("New", second), HaveField("Uncompared", HaveOccurred()), HaveField("Added", BeEmpty()))))
	})

	It("does not move to a commit whose skills do not load", func() {
		write("team/skills/refunds/SKILL.md", "---\nname: refunds\n")
		commit()
		Expect(project(team("main")).Update(ctx, "")).Error().To(beBadInput("refunds/SKILL.md"))
		Expect(read(lockFile)).To(ContainSubstring(first))
	})
})
