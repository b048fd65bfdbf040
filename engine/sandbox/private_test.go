//go:build linux && (amd64 || arm64)

package sandbox_test

import (
	"os"
	"os/exec"
	"path/filepath"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/skilldrill/skilldrill/engine/sandbox"
	"github.com/skilldrill/skilldrill/engine/sandbox/sandboxtest"
)

var _ = Describe("what is private in a project", Label("confined"), func() {
	var policy sandbox.Policy
	file := func(name string) string { return write(filepath.Join(policy.Project, name), "text") }
	BeforeEach(func() {
		sandboxtest.RequireConfinement()
		policy = confined()
		policy.Project = GinkgoT().TempDir()
		policy.Private = []string{filepath.Join(policy.Project, "data", "store.db")}
	})

	DescribeTable("cannot be read, though its neighbours can:",
		func(name string) {
			private, public := file(name), []string{file("notes"), file("data/rows.csv"), file("a/b/c/d/e/notes")}
			for _, declared := range []*[]string{&policy.Read, &policy.Write} {
				*declared = []string{policy.Project}
				Expect(try(policy, "read", private)).To(beRefused())
				for _, path := range public {
					Expect(try(policy, "read", path)).To(Succeed())
				}
				Expect(run(policy, "ls", policy.Project)).To(ContainSubstring("notes"))
				*declared = nil
			}
			policy.Read = []string{private}
			_, err := sandbox.Start(exec.Command(probe), policy)
			Expect(err).To(MatchError(ContainSubstring("no confined program")))
		},
		Entry(nil, ".skilldrill/tasks.db"), Entry(nil, ".git/config"), Entry(nil, "a/.git"), Entry(nil, "data/store.db"),
		Entry(nil, ".env"), Entry(nil, ".env.local"), Entry(nil, ".envrc"), Entry(nil, "a/b/c/d/e/prod.env"),
	)

	DescribeTable("leaves out",
		func(name string) {
			policy.Read = []string{policy.Project}
			Expect(try(policy, "read", file(name))).To(Succeed())
		},
		Entry(nil, ".env.example"), Entry(nil, ".env/pyvenv.cfg"), Entry(nil, ".gitignore"),
	)

	It("stays so for a program that may read every file", func() {
		policy.Read = []string{"/"}
		Expect(try(policy, "read", file("a/b/c/d/e/.env"))).To(beRefused())
		Expect(try(policy, "read", file("a/b/c/d/e/notes"))).To(Succeed())
	})

	It("opens nothing through a link in a folder that is allowed entry by entry", func() {
		outside := someFile()
		Expect(os.Symlink(outside, filepath.Join(policy.Project, "out"))).To(Succeed())
		Expect(os.Symlink(file(".env"), filepath.Join(policy.Project, "in"))).To(Succeed())
		policy.Read = []string{policy.Project}
		Expect(try(policy, "read", outside)).To(beRefused())
		Expect(try(policy, "read", filepath.Join(policy.Project, "in"))).To(beRefused())
	})

	It("still lets a program write beside it", func() {
		file(".env")
		policy.Write = []string{policy.Project}
		Expect(try(policy, "write", filepath.Join(policy.Project, "report"))).To(Succeed())
	})

	It("leaves a released program its own code, and no more of .skilldrill", func() {
		policy.Code = filepath.Dir(file(".skilldrill/kept/tax/1/skills/tax/main.py"))
		shared, record := file(".skilldrill/kept/tax/1/lib/rates.py"), file(".skilldrill/runs/1.jsonl")
		policy.Read = []string{policy.Code, filepath.Dir(shared), policy.Project}
		Expect(try(policy, "read", shared)).To(Succeed())
		Expect(try(policy, "read", record)).To(beRefused())
		policy.Read = []string{filepath.Dir(record)}
		Expect(sandbox.Start(exec.Command(probe), policy)).Error().To(HaveOccurred())
	})
})
