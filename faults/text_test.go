package faults_test

import (
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/skilldrill/skilldrill/faults"
	"github.com/skilldrill/skilldrill/internal/document"
	"github.com/skilldrill/skilldrill/internal/problem"
)

var _ = Describe("a declared fault", func() {
	decode := func(text string) (faults.Fault, problem.List) {
		node, err := document.ParseYAML([]byte(text), problem.Position{Path: "stubs.yaml", Line: 1})
		Expect(err).NotTo(HaveOccurred())
		return faults.Decode(node)
	}

	It("is the same in YAML and in a flag", func() {
		written, problems := decode("{kind: rate_limit, route: orders, first: 2, retry_after: 2s}")
		Expect(problems).To(BeEmpty())
		Expect([]faults.Fault{written, parsed("rate_limit:first=2,retry_after=2s,route=orders")[0]}).To(HaveEach(And(
			HaveField("Route", "orders"), HaveField("Schedule", faults.Schedule{First: 2}),
			HaveField("Settings", &faults.RateLimit{RetryAfter: faults.Duration(2 * time.Second)}))))
	})

	DescribeTable("prints as the text that it was read from",
		func(text string) { Expect(parsed(text)[0].String()).To(Equal(text)) },
		Entry(nil, "timeout"),
		Entry(nil, "reset:route=POST /orders,calls=2,4,from=1.5s"),
		Entry(nil, "latency:delay=2s,always"),
		Entry(nil, `wrong_value:field="a[\"b,c\"]",value={"x":[1,2]},probability=0.5`),
		Entry(nil, `wrong_value:field="[0]",value="12"`),
		Entry(nil, `wrong_value:field=a[0].b,value=null`),
	)

	DescribeTable("is refused, with what is allowed",
		func(text, words string) { Expect(faults.Parse(text)).Error().To(MatchError(ContainSubstring(words))) },
		EntryDescription("%[1]q"),
		Entry(nil, "timout", "use one of latency, timeout"),
		Entry(nil, "", "use one of latency, timeout"),
		Entry(nil, "rate_limit:wait=1s", "use one of retry_after, form, rate, burst, route, first"),
		Entry(nil, "rate_limit:retry_after=2", "such as 200ms"),
		Entry(nil, "rate_limit:burst=2", "needs a rate"),
		Entry(nil, "malformed:form=xml", "json, html, cut"),
		Entry(nil, "server_error:status=404", "500 to 599"),
		Entry(nil, "reset:first=0", "above zero"),
		Entry(nil, "reset:calls=1,0", "count from 1"),
		Entry(nil, "reset:probability=2", "at most 1"),
		Entry(nil, "reset:from=2s,until=1s", "later than from"),
		Entry(nil, "reset:always,first=2", "cannot be joined"),
		Entry(nil, "reset:first=1,first=2", "twice"),
	)

	It("has each mistake placed on its line", func() {
		_, problems := decode("kind: latency\ndelay: soon\nfrist: 2")
		Expect(problems).To(ConsistOf(HaveField("At.Line", 2), HaveField("At.Line", 3)))
	})

	DescribeTable("is listed with its variants for a protocol",
		func(protocol faults.Protocol, has []string, lacks string) {
			var texts []string
			for _, fault := range faults.Variants(protocol) {
				texts = append(texts, parsed(fault.String())[0].String())
			}
			Expect(texts).To(And(ContainElements(has), Not(ContainElement(lacks))))
		},
		Entry(nil, faults.HTTP, []string{"malformed", "malformed:form=html", "malformed:form=cut", "rate_limit:form=date"}, "cut_off"),
		Entry(nil, faults.MCP, []string{"lost_reply", "wrong_value"}, "hang"),
		Entry(nil, faults.Model, []string{"timeout", "unknown_skill"}, "wrong_value"),
		Entry(nil, faults.Local, []string{"hang", "crash:late=true", "wrong_value"}, "reset"),
	)
})
