package route_test

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/skilldrill/skilldrill/engine/route"
	"github.com/skilldrill/skilldrill/skills"
)

var _ = It("Builtin tells apart the catalogues of requests that differ only in their descriptions", func(ctx SpecContext) {
	const weather, money = "Gives the weather forecast for a city.", "Refunds a payment."
	builtin := route.NewBuiltin(nil)
	over := func(first, second string) (route.Decision, error) {
		own := []skills.Listing{{Name: "first", Description: first}, {Name: "second", Description: second}}
		return builtin.Route(ctx, route.Request{Input: "weather forecast for Oslo", Context: route.Context{Skills: own}})
	}
	for range 2 {
		Expect(over(weather, money)).To(HaveField("Fired", []string{"first"}))
		Expect(over(money, weather)).To(HaveField("Fired", []string{"second"}))
	}
})
