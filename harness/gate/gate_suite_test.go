package gate_test

import (
	"os"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

func TestGate(t *testing.T) {
	RegisterFailHandler(Fail)
	config, _ := GinkgoConfiguration()
	if os.Getenv("SKILLDRILL_TEST_NO_SIMULATIONS") != "" { // as under the race detector, where a simulation would take many minutes
		config.LabelFilter = "!simulation"
	}
	RunSpecs(t, "gate", config)
}
