// Package planted_test plants bugs in projects that pass their drills, and checks that the drills catch each one.
// `make sdks` runs them in process, and `make services` in containers. Otherwise they skip.
package planted_test

import (
	"context"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/gexec"
	"github.com/tidwall/gjson"
)

var binary string

func TestPlanted(t *testing.T) {
	if os.Getenv("SKILLDRILL_TEST_SDKS") == "" && os.Getenv("SKILLDRILL_TEST_NO_SKIPS") == "" {
		t.Skip("SKILLDRILL_TEST_SDKS is not set; `make sdks` runs these specs")
	}
	RegisterFailHandler(Fail)
	RunSpecs(t, "planted")
}

var _ = BeforeSuite(func() {
	Expect(os.Getenv("SKILLDRILL_TEST_SDKS")).To(BeADirectory())
	var err error
	binary, err = gexec.Build("github.com/skilldrill/skilldrill/cmd/skilldrill")
	Expect(err).NotTo(HaveOccurred())
	DeferCleanup(gexec.CleanupBuildArtifacts)
})

// drill runs the drills on an edited copy of a project. It returns the exit code, the verdicts that failed
// and the report.
func drill(ctx context.Context, project sound, edits []edit, flags ...string) (code int, failed []string, _ string) {
	GinkgoHelper()
	dir := GinkgoT().TempDir()
	Expect(os.CopyFS(dir, os.DirFS(filepath.Join("testdata", project.folder)))).To(Succeed())
	for _, e := range edits {
		path := filepath.Join(dir, e.file)
		text, err := os.ReadFile(path)
		Expect(err).NotTo(HaveOccurred())
		Expect(strings.Count(string(text), e.old)).To(Equal(1), "%s in %s", e.old, e.file)
		Expect(os.WriteFile(path, []byte(strings.Replace(string(text), e.old, e.new, 1)), 0o644)).To(Succeed())
	}

	cmd := exec.CommandContext(ctx, binary, slices.Concat([]string{"drill", "--out", "out"}, project.flags, flags)...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = dir, GinkgoWriter, GinkgoWriter
	cmd.Env = []string{
		"PATH=" + filepath.Join(os.Getenv("SKILLDRILL_TEST_SDKS"), "bin") + ":/usr/bin:/bin",
		"HOME=" + GinkgoT().TempDir(), "DOCKER_HOST=" + os.Getenv("SKILLDRILL_TEST_DOCKER_HOST"),
	}
	Expect(cmd.Run()).To(Or(Succeed(), BeAssignableToTypeOf(&exec.ExitError{})))

	report, err := os.ReadFile(filepath.Join(dir, "out", "report.json"))
	Expect(err).NotTo(HaveOccurred())
	verdicts := gjson.GetBytes(report, `drills.results.#.findings.#(severity=="fail")#.verdict|@flatten`)
	Expect(json.Unmarshal([]byte(verdicts.Raw), &failed)).To(Succeed())
	return cmd.ProcessState.ExitCode(), failed, string(report)
}

var _ = DescribeTableSubtree("Drills", func(where []string) {
	BeforeEach(func() {
		if len(where) > 0 {
			Expect(os.Getenv("SKILLDRILL_TEST_DOCKER_HOST")).NotTo(BeEmpty(), "`make services` starts Docker")
		}
	})

	for _, project := range corpus() {
		It("pass the sound "+project.folder, Label(project.folder), func(ctx SpecContext) {
			code, failed, _ := drill(ctx, project, nil, where...)
			Expect(failed).To(BeEmpty())
			Expect(code).To(BeZero())
		})

		for _, planted := range project.bugs {
			It("stop the "+project.folder+" when "+planted.name, Label(project.folder), func(ctx SpecContext) {
				flags := where
				if planted.fault != "" {
					flags = append([]string{"--fault", planted.fault}, where...)
				}
				code, failed, report := drill(ctx, project, planted.edits, flags...)
				if planted.undecided != "" {
					Expect(report).To(ContainSubstring(planted.undecided))
					Expect(code).To(Equal(3))
					return
				}
				Expect(failed).To(ContainElement(planted.verdict))
				Expect(code).To(Equal(1))
			})
		}
	}
},
	Entry("in process", Label("in-process"), []string(nil)),
	Entry("in containers", Label("docker"), []string{"--containers"}),
)
