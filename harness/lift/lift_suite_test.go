package lift_test

import (
	"os"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

func TestLift(t *testing.T) {
	RegisterFailHandler(Fail)
	config, _ := GinkgoConfiguration()
	if os.Getenv("SKILLDRILL_TEST_NO_SIMULATIONS") != "" { // as under the race detector
		config.LabelFilter = "!simulation"
	}
	RunSpecs(t, "lift", config)
}
