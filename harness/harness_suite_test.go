package harness_test

import (
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

func TestHarness(t *testing.T) {
	RegisterFailHandler(Fail)
	config, _ := GinkgoConfiguration()
	if testing.Short() { // as under the race detector, where a simulation would take many minutes
		config.LabelFilter = "!simulation"
	}
	RunSpecs(t, "Harness", config)
}
