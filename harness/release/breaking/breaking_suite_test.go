package breaking_test

import (
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

func TestBreaking(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "breaking")
}
