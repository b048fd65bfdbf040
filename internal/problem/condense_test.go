package problem_test

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/skilldrill/skilldrill/internal/problem"
)

var _ = DescribeTable("Condensed", func(messages []string, said string) {
	var all problem.List
	for i, message := range messages {
		all.Addf(problem.Position{Path: "f", Line: i + 1}, "%s", message)
	}
	Expect(all.Condensed().Error()).To(Equal(said))
},
	Entry("counts one message", []string{"a", "b", "a"}, "f:1: a (and 1 more like it)\nf:2: b"),
	Entry("keeps a few that differ in a name", []string{`no "a"`, `no "b"`}, "f:1: no \"a\"\nf:2: no \"b\""),
	Entry("counts many that differ in names, paths and numbers",
		[]string{`"a" at x/y 1`, `"b" at x/z 2`, `"c" at y/z 3`, `"d" at z/z 4`}, `f:1: "a" at x/y 1 (and 3 more like it)`),
	Entry("has nothing to say of none", nil, ""),
)
