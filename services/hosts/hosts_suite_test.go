// Package hosts_test runs the built binary on the five real hosts, against a scripted model.
// Its specs skip unless `make hosts` has installed the hosts and cut off the network.
package hosts_test

import (
	"net"
	"os"
	"path/filepath"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/gexec"
)

// programs is the folder of the pinned hosts, and the whole PATH of every run.
var programs, binary string

func TestHosts(t *testing.T) {
	if os.Getenv("SKILLDRILL_TEST_HOSTS") == "" && os.Getenv("SKILLDRILL_TEST_NO_SKIPS") == "" {
		t.Skip("SKILLDRILL_TEST_HOSTS is not set; `make hosts` installs the hosts")
	}
	RegisterFailHandler(Fail)
	RunSpecs(t, "hosts")
}

var _ = BeforeSuite(func() {
	Expect(net.Interfaces()).To(HaveEach(HaveField("Name", "lo")), "hosts may run only under .ci/offline")
	Expect(os.Getenv("SKILLDRILL_TEST_HOSTS")).To(BeADirectory())
	programs = filepath.Join(os.Getenv("SKILLDRILL_TEST_HOSTS"), "bin")
	var err error
	binary, err = gexec.Build("github.com/skilldrill/skilldrill/cmd/skilldrill")
	Expect(err).NotTo(HaveOccurred())
	DeferCleanup(gexec.CleanupBuildArtifacts)
})
