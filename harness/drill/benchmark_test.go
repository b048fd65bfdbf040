//go:build unix

package drill_test

import (
	"context"
	"fmt"
	"syscall"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/skilldrill/skilldrill/harness"
	"github.com/skilldrill/skilldrill/harness/drill"
	"github.com/skilldrill/skilldrill/harness/gate"
)

// BenchmarkGrowth runs the full matrix of each shape of workflow at one length, and at three times that.
func BenchmarkGrowth(b *testing.B) {
	RegisterTestingT(b)
	for _, shape := range shapes {
		for _, steps := range []int{30, 100} {
			b.Run(fmt.Sprintf("%s/%d", shape.name, steps), func(b *testing.B) {
				for b.Loop() {
					cpu, wall := costOfMatrix(b, shape.steps(steps))
					tripled, _ := costOfMatrix(b, shape.steps(3*steps))
					b.ReportMetric(wall.Seconds(), "s")
					b.ReportMetric(cpu.Seconds(), "cpu-s")
					b.ReportMetric(tripled.Seconds()/cpu.Seconds(), "cpu-ratio")
				}
			})
		}
	}
}

func costOfMatrix(b *testing.B, steps []string) (cpu, wall time.Duration) {
	b.Chdir(b.TempDir())
	writeShapedProject(steps)
	before, started := cpuTime(), time.Now()
	plan, err := drill.NewPlan(context.Background(), drill.Request{Seed: 1}, noVariables, started)
	Expect(err).NotTo(HaveOccurred())
	Expect(plan.Run.Drills.Undrilled).To(BeEmpty())
	judged, err := harness.Run(context.Background(), &plan.Plan, harness.Hooks{})
	cpu, wall = cpuTime()-before, time.Since(started)
	Expect(err).NotTo(HaveOccurred())
	for _, g := range judged.Verdict.Gates {
		Expect(g.Status).NotTo(Equal(gate.Inconclusive), "%s: %s", g.Case, g.Detail)
	}
	return cpu, wall
}

func cpuTime() (total time.Duration) {
	for _, who := range []int{syscall.RUSAGE_SELF, syscall.RUSAGE_CHILDREN} {
		var usage syscall.Rusage
		Expect(syscall.Getrusage(who, &usage)).To(Succeed())
		total += time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
	}
	return total
}
