package strength_test

import (
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/skilldrill/skilldrill/harness/advice/strength"
	"github.com/skilldrill/skilldrill/harness/record"
)

func TestStrength(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "Strength")
}

var _ = It("keeps the gaps of skills that a later report does not measure", func() {
	store := record.Store{Dir: GinkgoT().TempDir()}
	skill := func(name string, caught *bool) strength.Skill {
		return strength.Skill{Name: name, Breakages: []strength.Breakage{{Kind: strength.Removed, Caught: caught}}}
	}
	first := strength.Report{Missed: 3, Skills: []strength.Skill{
		skill("mended", new(false)), skill("unnamed", new(false)), skill("capped", new(false)),
	}}
	second := strength.Report{Caught: 1, Skills: []strength.Skill{skill("mended", new(true)), skill("capped", nil)}}
	Expect(first.Save(store)).To(Succeed())
	Expect(second.Save(store)).To(Succeed())
	Expect(strength.Gaps(store)).To(And(HaveLen(2), HaveKey("unnamed"), HaveKey("capped")))
})
