// Package services_test runs the built binary against real services. A service's specs skip unless
// its address is in the environment; `make services` starts each one and allows no skip.
package services_test

import (
	"os"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	"github.com/onsi/ginkgo/v2/types"
	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/gexec"
)

func TestServices(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "services")
}

var _ = AfterSuite(func() {
	for _, stop := range stopBrowsers {
		stop()
	}
	gexec.CleanupBuildArtifacts()
})

var _ = ReportAfterSuite("no skips where the services were started", func(report Report) {
	if os.Getenv("SKILLDRILL_TEST_NO_SKIPS") == "" {
		return
	}
	var skipped []string
	for _, spec := range report.SpecReports.WithState(types.SpecStateSkipped | types.SpecStatePending) {
		skipped = append(skipped, spec.FullText())
	}
	Expect(skipped).To(BeEmpty(), "every spec must run")
})

// addressOf returns where a service listens, or skips the spec.
func addressOf(variable string) string {
	address := os.Getenv(variable)
	if address == "" {
		Skip(variable + " is not set; `make services` starts the service")
	}
	return address
}
