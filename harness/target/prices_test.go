package target_test

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/skilldrill/skilldrill/engine/model"
	"github.com/skilldrill/skilldrill/engine/model/anthropic"
	"github.com/skilldrill/skilldrill/engine/model/openai"
	"github.com/skilldrill/skilldrill/harness/target"
)

var _ = DescribeTable("The price of cached tokens", func(prices target.Prices, vendor model.Vendor, want float64) {
	used := model.Usage{Input: 10e6, CacheRead: 6e6, CacheWrite: 3e6, CacheWriteHour: 1e6, Output: 1e6, Reasoning: 5e5}
	Expect(prices.At(vendor).Cost(used)).To(BeNumerically("~", want, 1e-9))
},
	Entry("has no discount that is not known", target.Prices{Input: 2, Output: 10}, openai.Vendor(), 2+12+5+4+10.0),
	Entry("has Anthropic's discount", target.Prices{Input: 2, Output: 10}, anthropic.Vendor(), 2+1.2+5+4+10),
	Entry("is as written",
		target.Prices{Input: 2, Output: 10, CacheRead: new(0.0), CacheWrite: new(1.0), CacheWriteHour: new(3.0)},
		anthropic.Vendor(), 2+0+2+3+10.0),
)
