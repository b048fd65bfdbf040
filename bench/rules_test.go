//go:build unix

package main

import (
	"net"
	"strings"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

var _ = DescribeTable("a run of ten cases is refused", func(s scenario, got tally, answered int, complaint string) {
	s.cases = 10
	Expect(verify(s, sample{tally: got, traffic: traffic{answered: answered}}, false)).To(MatchError(ContainSubstring(complaint)))
},
	Entry("when a case is missing", scenario{}, tally{correct: 9}, 9, "do not make 10"),
	Entry("when a case is lost", scenario{}, tally{correct: 9, errors: 1}, 9, "1 of 10 cases were lost"),
	Entry("when a replay asks the endpoint", scenario{replay: true}, tally{correct: 10}, 1, "answered 1 cases, not 0"),
)

var _ = DescribeTable("a target", func(t target, verdict string, missed int) {
	r := result{scenario: scenario{targets: []target{t}}, samples: map[string][]sample{
		skilldrillName: {{usage: usage{Wall: 9 * time.Second, PeakMiB: 80}}, {usage: usage{Wall: time.Second}}, {usage: usage{Wall: 2 * time.Second}}},
		promptfooName:  {{usage: usage{Wall: 100 * time.Second}}},
	}}
	var table strings.Builder
	Expect(writeTargets(&table, []result{r})).To(Equal(missed))
	Expect(table.String()).To(ContainSubstring(verdict))
},
	Entry("takes the median time", wallAtMost(2), "| 2 s | met |", 0),
	Entry("takes the highest peak", peakAtMost(75), "| 80 MiB | **missed** |", 1),
	Entry("can be a floor", fasterThanPromptfoo(100), "| 50× | **missed** |", 1),
	Entry("is not met by a tool's absence", cpuOverBareAtMost(2), "not judged", 0),
)

var _ = It("admits one burst, and then the rate", func() {
	limit, start := newLimit(10), time.Unix(0, 0)
	admitted := func(after time.Duration) (count int) {
		for range 100 {
			if limit.AllowN(start.Add(after), 1) {
				count++
			}
		}
		return count
	}
	Expect([]int{admitted(0), admitted(time.Second / 2), admitted(time.Hour)}).To(Equal([]int{10, 5, 10}))
})

var _ = It("runs promptfoo only where loopback is the one interface up", func() {
	isolated := []net.Interface{{Name: "lo", Flags: net.FlagUp | net.FlagLoopback}, {Name: "sit0"}}
	Expect(onlyLoopback(isolated)).To(Succeed())
	Expect(onlyLoopback(append(isolated, net.Interface{Name: "eth0", Flags: net.FlagUp}))).To(MatchError(ContainSubstring("eth0 is up")))
})
