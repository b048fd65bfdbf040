//go:build unix

package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"sync"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

// The suite sets these before any spec leaves the package's folder.
var sourceDir, binaryDir string

var buildBinary = sync.OnceValues(func() ([]byte, error) {
	return exec.Command("go", "build", "-C", sourceDir, "-buildvcs=false", "-ldflags=-s -w", "-o", binaryDir).CombinedOutput()
})

var _ = BeforeSuite(func() {
	var err error
	sourceDir, err = os.Getwd()
	Expect(err).NotTo(HaveOccurred())
	binaryDir = GinkgoT().TempDir()
})

// realBinary is for the specs that need a process of their own. Linking takes seconds, so they share one.
func realBinary() string {
	GinkgoHelper()
	complaint, err := buildBinary()
	Expect(err).NotTo(HaveOccurred(), "%s", complaint)
	return filepath.Join(binaryDir, "skilldrill")
}
