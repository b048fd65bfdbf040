package temporal_test

import (
	"context"
	"crypto/rand"
	"os"
	"testing"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/skilldrill/skilldrill/engine/durable"
	"github.com/skilldrill/skilldrill/engine/durable/conformance"
	"github.com/skilldrill/skilldrill/engine/temporal"
)

const (
	addressVariable = "SKILLDRILL_TEST_TEMPORAL"
	patience        = 2 * time.Minute
)

func TestTemporal(t *testing.T) {
	RegisterFailHandler(Fail)
	SetDefaultEventuallyTimeout(patience)
	RunSpecs(t, "temporal")
}

// freshQueue skips the spec unless there is a real server.
func freshQueue() temporal.Config {
	address := os.Getenv(addressVariable)
	if address == "" && os.Getenv("SKILLDRILL_TEST_NO_SKIPS") != "" {
		Fail(addressVariable + " is not set")
	} else if address == "" {
		Skip(addressVariable + " is not set; `make services` starts the service")
	}
	return temporal.Config{Address: address, Queue: rand.Text()}
}

func open(config temporal.Config) *temporal.Store {
	GinkgoHelper()
	store, err := temporal.Open(context.Background(), config)
	Expect(err).NotTo(HaveOccurred())
	return store
}

var _ = conformance.DescribeStore("Temporal", func() conformance.Connect {
	config := freshQueue()
	return func() durable.Store { return open(config) }
})
