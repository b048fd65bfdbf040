package worddiff_test

import (
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

func TestWordDiff(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "worddiff")
}
