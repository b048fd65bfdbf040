package gitsource_test

import (
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

func TestGitsource(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "gitsource")
}
