//go:build linux && (amd64 || arm64)

package sandbox_test

import (
	"os/exec"
	"testing"
	"time"

	"github.com/skilldrill/skilldrill/engine/sandbox"
)

// BenchmarkStart takes turns between the two, so that other load falls on both alike.
func BenchmarkStart(b *testing.B) {
	work, took := b.TempDir(), map[bool]time.Duration{}
	for b.Loop() {
		for _, confined := range []bool{false, true} {
			started := time.Now()
			process, err := sandbox.Start(exec.Command("/bin/sh", "-c", ":"), sandbox.Policy{Confined: confined, WorkDir: work})
			if err == nil {
				err = process.Wait()
			}
			if err != nil {
				b.Fatal(err)
			}
			took[confined] += time.Since(started)
		}
	}
	each := func(total time.Duration) float64 { return total.Seconds() * 1000 / float64(b.N) }
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(each(took[false]), "unconfined-ms")
	b.ReportMetric(each(took[true]), "confined-ms")
	b.ReportMetric(each(took[true]-took[false]), "added-ms")
}
