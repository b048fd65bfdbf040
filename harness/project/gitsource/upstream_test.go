package gitsource_test

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/skilldrill/skilldrill/engine/sandbox/sandboxtest"
	"github.com/skilldrill/skilldrill/harness/project/gitsource"
	"github.com/skilldrill/skilldrill/harness/record"
	"github.com/skilldrill/skilldrill/internal/textfile"
)

// newUpstream makes the repository ./team with two skills, in an empty current folder, and returns its commit.
func newUpstream(initFlags ...string) string {
	GinkgoHelper()
	sandboxtest.Require("git")
	GinkgoT().Chdir(GinkgoT().TempDir())
	GinkgoT().Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	writeSkill("refunds", "Returns money.")
	writeSkill("shipping", "Tracks parcels.")
	git(append([]string{"init", "--quiet", "--initial-branch=main"}, initFlags...)...)
	return commit()
}

func git(args ...string) string {
	GinkgoHelper()
	command := exec.Command("git", append([]string{"-C", "team", "-c", "user.name=Spec", "-c", "user.email=spec@example.com"}, args...)...)
	command.Env = []string{"PATH=" + os.Getenv("PATH")}
	out, err := command.CombinedOutput()
	Expect(err).NotTo(HaveOccurred(), "%s", out)
	return strings.TrimSpace(string(out))
}

func commit(flags ...string) string {
	GinkgoHelper()
	git("add", "--all")
	git(append([]string{"commit", "--quiet", "--message=Change"}, flags...)...)
	return git("rev-parse", "HEAD")
}

// forcePush replaces the newest commit, and leaves no trace of it.
func forcePush() string {
	GinkgoHelper()
	writeSkill("refunds", "Rewritten.")
	id := commit("--amend")
	git("reflog", "expire", "--expire=now", "--all")
	git("gc", "--quiet", "--prune=now")
	return id
}

func write(path, text string) {
	GinkgoHelper()
	Expect(textfile.Replace(path, []byte(text))).To(Succeed())
}

func read(path ...string) string {
	GinkgoHelper()
	text, err := os.ReadFile(filepath.Join(path...))
	Expect(err).NotTo(HaveOccurred())
	return string(text)
}

func writeSkill(name, description string) {
	GinkgoHelper()
	write("team/skills/"+name+"/SKILL.md", "---\nname: "+name+"\ndescription: "+description+"\n---\nBody\n")
}

func team(ref string) gitsource.Source {
	return gitsource.Source{Git: "../team", Ref: ref, Path: "skills"}
}

func project(sources ...gitsource.Source) gitsource.Shared {
	return gitsource.Shared{Sources: sources, Dir: "app", Lock: lockFile, Store: record.Store{Dir: stateDir}}
}

const (
	lockFile = "app/skilldrill.lock"
	stateDir = "app/.skilldrill"
)

func use(shared gitsource.Shared) ([]string, error) {
	if _, err := shared.Pin(context.Background()); err != nil {
		return nil, err
	}
	return shared.Paths(context.Background())
}

func mustUse(source gitsource.Source) string {
	GinkgoHelper()
	paths, err := use(project(source))
	Expect(err).NotTo(HaveOccurred())
	return paths[0]
}
