//go:build linux

package drill_test

import (
	"syscall"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/skilldrill/skilldrill/harness/gate"
)

var _ = It("drills a long workflow with few files open, though each fault changes every later step", Serial, func() {
	var usual syscall.Rlimit
	Expect(syscall.Getrlimit(syscall.RLIMIT_NOFILE, &usual)).To(Succeed())
	DeferCleanup(syscall.Setrlimit, syscall.RLIMIT_NOFILE, &usual)
	Expect(syscall.Setrlimit(syscall.RLIMIT_NOFILE, &syscall.Rlimit{Cur: 200, Max: usual.Max})).To(Succeed())
	GinkgoT().Chdir(GinkgoT().TempDir())
	writeShapedProject(chainOf("echo")(80))

	got := runDrills(withID("w:s1?:wrong_value:once"))
	Expect(got.Undrilled).To(BeEmpty())
	Expect(got.statuses()).To(And(HaveLen(10), HaveEach(gate.Warn)))
})
