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
	_, err = harness.Run(context.Background(), &plan.Plan, harness.Hooks{})
	Expect(err).NotTo(HaveOccurred())
	return cpuTime() - before, time.Since(started)
}

func cpuTime() (total time.Duration) {
	for _, who := range []int{syscall.RUSAGE_SELF, syscall.RUSAGE_CHILDREN} {
		var usage syscall.Rusage
		Expect(syscall.Getrusage(who, &usage)).To(Succeed())
		total += time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
	}
	return total
}
