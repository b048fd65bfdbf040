package release_test

import (
	"context"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/skilldrill/skilldrill/harness/release"
)

var _ = Describe("A rollback", func() {
	rollBack := func(to string) (*release.Rollback, error) {
		return release.RollBack(context.Background(), openProject(), "greet", to, release.Act{By: "ana", At: time.Now()})
	}
	BeforeEach(func() {
		enterGreeter()
		for _, version := range []string{"1.0.0", "1.1.0", "1.2.0"} {
			writeGreet(version)
			shipGreet()
		}
	})

	It("withdraws every version after the one that it names", func() {
		Expect(rollBack("1.0.0")).To(And(
			HaveField("Live.Version", "1.0.0"),
			HaveField("Withdrawn", HaveExactElements(HaveField("Version", "1.2.0"), HaveField("Version", "1.1.0"))),
		))
	})

	It("changes nothing for a version that was never live", func() {
		Expect(rollBack("0.9.0")).Error().To(MatchError(contain("not an earlier version", "1.1.0")))
		Expect(stagesOf("greet").Live.Version).To(Equal("1.2.0"))
	})
})
