package route_test

import (
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/skilldrill/skilldrill/engine/route"
	"github.com/skilldrill/skilldrill/skills"
)

func listed(names ...string) []skills.Listing {
	listings := make([]skills.Listing, len(names))
	for i, name := range names {
		listings[i].Name = name
	}
	return listings
}

var _ = Describe("Tool names", func() {
	long := strings.Repeat("a", 64)

	DescribeTable("fit the wire, never collide, and lead back to their skills",
		func(names ...string) {
			tools, skillOf := route.Tools(listed(names...))
			Expect(skillOf).To(HaveLen(len(names)))
			for i, tool := range tools {
				Expect(tool.Name).To(MatchRegexp(`^[A-Za-z_][A-Za-z0-9_-]{0,63}$`))
				Expect(skillOf[tool.Name]).To(Equal(names[i]))
			}
		},
		Entry("a dot beside an underscore", "car.rental", "car_rental", "car rental"),
		Entry("long names with one beginning", long, long+"b", long+"c"),
		Entry("a digit or a dash at the start", "3d-print", "_3d-print", "-x", "1"+long[1:]),
		Entry("other scripts", "翻译", "总结"),
	)

	It("leave alone a name that fits, even when another skill is named as a respelling would be", func() {
		first, _ := route.Tools(listed("car.rental", "car_rental"))
		tools, skillOf := route.Tools(listed("car.rental", "car_rental", first[0].Name))
		Expect(skillOf).To(HaveLen(3))
		Expect(tools[1:]).To(HaveExactElements(HaveField("Name", "car_rental"), HaveField("Name", first[0].Name)))
	})
})
