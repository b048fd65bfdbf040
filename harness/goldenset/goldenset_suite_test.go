package goldenset_test

import (
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

func TestGoldenset(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "goldenset")
}
