//go:build unix

package stub_test

import (
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/skilldrill/skilldrill/engine/executor"
	"github.com/skilldrill/skilldrill/faults"
	"github.com/skilldrill/skilldrill/faults/stub"
)

// BenchmarkProxy sends writes through the proxy and its ledger to a templated stub, over loopback.
// The processor time includes the client's, and holds up on a busy machine.
func BenchmarkProxy(b *testing.B) {
	g, path := NewWithT(b), filepath.Join(b.TempDir(), "stubs.yaml")
	g.Expect(os.WriteFile(path, []byte(office), 0o600)).To(Succeed())
	stubs, err := stub.Load(path)
	g.Expect(err).NotTo(HaveOccurred())
	stubs = stubs.With(stub.Skill{Name: "send", Write: true})
	proxy, err := faults.Listen(faults.Options{Backend: stubs, Route: stubs.Route})
	g.Expect(err).NotTo(HaveOccurred())
	defer proxy.Close()
	transport := &http.Transport{MaxIdleConnsPerHost: 1024}

	b.SetParallelism(16)
	b.ResetTimer()
	before := processorTime()
	b.RunParallel(func(pb *testing.PB) {
		for pb.Next() {
			request, _ := http.NewRequest(http.MethodPost, proxy.URL.String(), strings.NewReader(`{"to":"ann"}`))
			request.Header.Set(executor.SkillHeader, "send")
			response, err := transport.RoundTrip(request)
			if err != nil {
				b.Error(err)
				return
			}
			_, _ = io.Copy(io.Discard, response.Body)
			_ = response.Body.Close()
		}
	})
	b.ReportMetric(float64(b.N)/b.Elapsed().Seconds(), "requests/s")
	b.ReportMetric(float64(b.N)/(processorTime()-before).Seconds(), "requests/cpu-s")
	g.Expect(proxy.Ledger().Landed).To(Equal(b.N))
}

func processorTime() time.Duration {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage) // it cannot fail for this process
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}
