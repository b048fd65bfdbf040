package services_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"go.yaml.in/yaml/v4"
)

var _ = Describe("The GitLab jobs that init writes", Label("ci"), func() {
	var o *origin
	var sourceProject string
	BeforeEach(func() {
		path, err := binary()
		Expect(err).NotTo(HaveOccurred())
		o, sourceProject = newOrigin(path), "1"
		o.commit("main", `"$1" init --ci gitlab; printf 'skilldrill-*\n' >>.gitignore`)
	})
	// play runs a job's script for a merge request of the branch "change", and returns its exit code.
	play := func(name string) int {
		GinkgoHelper()
		var jobs map[string]struct {
			Script       []string
			AllowFailure any `yaml:"allow_failure"`
		}
		Expect(yaml.Unmarshal([]byte(project(o.dir).read(".gitlab/skilldrill.yml")), &jobs)).To(Succeed())
		Expect(jobs[name].Script).NotTo(BeEmpty())
		Expect(jobs[name].AllowFailure).To(BeNil())
		command := exec.Command("bash", "-eo", "pipefail", "-c", strings.Join(jobs[name].Script, "\n"))
		command.Dir, command.Stdout, command.Stderr = o.dir, GinkgoWriter, GinkgoWriter
		command.Env = []string{
			"PATH=" + filepath.Dir(o.binary) + ":" + os.Getenv("PATH"), "HOME=" + GinkgoT().TempDir(), "SKILLDRILL_DIR=.",
			"CI_MERGE_REQUEST_IID=7", "CI_MERGE_REQUEST_PROJECT_ID=1", "CI_MERGE_REQUEST_SOURCE_PROJECT_ID=" + sourceProject,
			"CI_COMMIT_SHA=" + o.commitOf("change"), "CI_MERGE_REQUEST_DIFF_BASE_SHA=" + o.commitOf("main"),
		}
		_ = command.Run() // the exit code tells
		return command.ProcessState.ExitCode()
	}

	It("fail a dropped case until a person accepts that commit", func() {
		o.commit("change", dropCase)
		Expect(play("skilldrill")).To(Equal(1))
		Expect(play("skilldrill-accept")).To(BeZero())
		Expect(play("skilldrill")).To(BeZero())
		o.commit("change", editReadme)
		Expect(play("skilldrill")).To(Equal(1))
	})

	It("pass a fork only while nothing that the model sees has changed", func() {
		sourceProject = "2"
		o.commit("main", keylessModel)
		o.commit("change", editReadme)
		Expect(play("skilldrill")).To(BeZero())
		o.commit("change", editBody)
		Expect(play("skilldrill")).To(Equal(3))
	})
})
