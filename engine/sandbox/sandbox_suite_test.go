//go:build linux && (amd64 || arm64)

package sandbox_test

import (
	"bytes"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/skilldrill/skilldrill/engine/sandbox"
)

func TestSandbox(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "sandbox")
}

// probe is the path of testdata/probe, built.
var probe string

var _ = BeforeSuite(func() {
	// A copy of this suite that runs as another user may have no Go of its own.
	if probe = os.Getenv("SKILLDRILL_TEST_PROBE"); probe != "" {
		return
	}
	probe = filepath.Join(GinkgoT().TempDir(), "probe")
	build := exec.Command("go", "build", "-C", "testdata/probe", "-buildvcs=false", "-o", probe)
	build.Env, build.Stderr = append(os.Environ(), "CGO_ENABLED=0"), GinkgoWriter
	Expect(build.Run()).To(Succeed())
})

func confined() sandbox.Policy { return sandbox.Policy{Confined: true, WorkDir: GinkgoT().TempDir()} }

// run returns a command's output. Its error holds what the command complained of.
func run(policy sandbox.Policy, program string, args ...string) (string, error) {
	GinkgoHelper()
	var stdout, stderr bytes.Buffer
	cmd := exec.Command(program, args...)
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	process, err := sandbox.Start(cmd, policy)
	Expect(err).NotTo(HaveOccurred())
	if err := process.Wait(); err != nil {
		return "", errors.Join(err, errors.New(stderr.String()))
	}
	return stdout.String(), nil
}

func try(policy sandbox.Policy, args ...string) error {
	GinkgoHelper()
	_, err := run(policy, probe, args...)
	return err
}

func beRefused() OmegaMatcher {
	return MatchError(MatchRegexp("permission denied|operation not permitted|invalid cross-device link"))
}

func write(path, text string) string {
	GinkgoHelper()
	Expect(os.MkdirAll(filepath.Dir(path), 0o700)).To(Succeed())
	Expect(os.WriteFile(path, []byte(text), 0o700)).To(Succeed())
	return path
}

func someFile() string { return write(filepath.Join(GinkgoT().TempDir(), "diary"), "private") }
