package glob_test

import (
	"os"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/skilldrill/skilldrill/internal/glob"
)

var _ = Describe("Expand", func() {
	BeforeEach(func() {
		GinkgoT().Chdir(GinkgoT().TempDir())
		for _, dir := range []string{"plugins/b/skills", "plugins/a/skills", "[draft]"} {
			Expect(os.MkdirAll(dir, 0o755)).To(Succeed())
		}
	})

	DescribeTable("gives sorted paths", func(pattern string, paths ...string) {
		Expect(glob.Expand(pattern)).To(Equal(paths))
	},
		Entry(nil, "plugins/*/skills", "plugins/a/skills", "plugins/b/skills"),
		Entry(nil, "**/skills", "plugins/a/skills", "plugins/b/skills"),
		Entry(nil, "plugins/{b,c}", "plugins/b"),
		Entry("for a path that looks like a pattern", "[draft]", "[draft]"),
		Entry("for a missing path, which the caller reports", "absent", "absent"),
	)

	DescribeTable("refuses", func(pattern, message string) {
		Expect(glob.Expand(pattern)).Error().To(MatchError(ContainSubstring(message)))
	},
		Entry(nil, "plugins/[a", "not a valid pattern"),
		Entry(nil, "absent/*", "matches no file"),
	)
})

var _ = DescribeTable("Exclusions", func(pattern, path string, excluded bool) {
	Expect(glob.Check(pattern)).To(Succeed())
	matched := glob.Exclusions{Dir: "project", Patterns: []string{pattern}}.Match(path) == pattern
	Expect(matched).To(Equal(excluded))
},
	Entry(nil, "drafts", "project/drafts/a/SKILL.md", true),
	Entry(nil, "./drafts/", "project/drafts", true),
	Entry(nil, "drafts", "project/drafts-2/SKILL.md", false),
	Entry(nil, "drafts", "project/skills/drafts/SKILL.md", false),
	Entry(nil, "**/drafts", "project/skills/drafts/SKILL.md", true),
	Entry(nil, "skills/*/old.yaml", "project/skills/a/old.yaml", true),
)

var _ = DescribeTable("Check refuses what could never match", func(pattern, message string) {
	Expect(glob.Check(pattern)).To(MatchError(ContainSubstring(message)))
},
	Entry(nil, "a/[b", "left open"),
	Entry(nil, "{a,b", "left open"),
	Entry(nil, "!a", "does not negate"),
	Entry(nil, "/a", "relative"),
	Entry(nil, " ", "empty"),
)
