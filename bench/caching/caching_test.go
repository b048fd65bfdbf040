package main

import (
	"strings"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/gexec"
)

func TestCaching(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "caching")
}

// No timing decides this benchmark, so the specs can hold its target.
var _ = It("Every offer writes the catalogue to the cache once, and costs at most a sixth", func() {
	binary, err := gexec.Build("github.com/skilldrill/skilldrill/cmd/skilldrill")
	Expect(err).NotTo(HaveOccurred())
	DeferCleanup(gexec.CleanupBuildArtifacts)
	var table strings.Builder
	Expect(run(&table, binary, "")).To(Succeed())
	Expect(strings.Count(table.String(), "| 580 | 1 |")).To(Equal(3), table.String())
})
