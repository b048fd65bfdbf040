package project_test

import (
	"os"
	"path/filepath"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/skilldrill/skilldrill/harness/project"
)

func TestProject(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "project")
}

var _ = Describe("the settings for Temporal", func() {
	open := func(settings string, flags project.Tasks) (*project.Project, error) {
		dir := GinkgoT().TempDir()
		Expect(os.WriteFile(filepath.Join(dir, project.FileName), []byte("tasks:\n  temporal: {"+settings+"}"), 0o600)).To(Succeed())
		return project.Open(project.Flags{Config: dir, Settings: project.Settings{Tasks: flags}}, func(name string) string { return map[string]string{"KEY": "made-up"}[name] })
	}

	DescribeTable("give the key, over TLS, only to the address that it was named for", func(flag, key string) {
		p, err := open(`address: "temporal.example:7233", api_key_env: KEY`, project.Tasks{Temporal: project.Temporal{Address: flag}})
		Expect(err).NotTo(HaveOccurred())
		Expect(p.TemporalKey()).To(Equal(key))
		Expect(p.Tasks.Temporal.UsesTLS()).To(Equal(key != ""))
	},
		Entry("with no flag", "", "made-up"),
		Entry("with the same address", "temporal.example:7233", "made-up"),
		Entry("with another port", "temporal.example:7234", ""),
		Entry("with another host", "localhost:7233", ""),
	)

	It("give way to --store", func() {
		Expect(open(`address: "localhost:7233"`, project.Tasks{Store: "tasks.db"})).To(HaveField("Tasks.Temporal.Address", ""))
	})

	DescribeTable("are refused", func(settings, why string) {
		_, err := open(settings, project.Tasks{})
		Expect(err).To(MatchError(And(ContainSubstring("skilldrill.yaml:2"), ContainSubstring(why))))
	},
		Entry("with a URL", `address: "https://temporal.example:7233"`, "HOST:PORT"),
		Entry("with no port", `address: localhost`, "HOST:PORT"),
		Entry("with a key for no address", `api_key_env: KEY`, "needs the address"),
		Entry("with a key in the clear", `address: "temporal.example:7233", api_key_env: KEY, tls: false`, "in the clear"),
		Entry("with a quote in the queue", `queue: "a'b"`, "letters, digits"),
		Entry("with too short a takeover", `takeover_seconds: 0.5`, "from 2 to 120"),
	)
})
