package lift_test

import (
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

func TestLift(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "lift")
}
