package gitsource_test

import (
	"context"
	"errors"
	"io"
	"net"
	"os"
	"path/filepath"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/types"
	"golang.org/x/sync/errgroup"

	"github.com/skilldrill/skilldrill/harness/project/gitsource"
)

func unreachable(err error) bool { return errors.As(err, &gitsource.UnreachableError{}) }

func beBadInput(words string) types.GomegaMatcher {
	return And(MatchError(ContainSubstring(words)), Not(Satisfy(unreachable)))
}

var _ = Describe("a source as written", func() {
	DescribeTable("is taken", func(url string) {
		Expect(gitsource.Check([]gitsource.Source{{Git: url, Ref: "release/1.2", Path: "a/../b/"}})).To(BeEmpty())
	}, Entry(nil, "https://example.com/a/b.git"), Entry(nil, "ssh://git@example.com:2222/a"), Entry(nil, "git@example.com:a/b.git"),
		Entry(nil, "file:///srv/a"), Entry(nil, "../a b"))

	DescribeTable("is refused, and no secret is shown", func(source gitsource.Source, words string) {
		Expect(gitsource.Check([]gitsource.Source{source}).Err()).To(MatchError(And(ContainSubstring(words), Not(ContainSubstring("hunter2")))))
	},
		Entry("no URL", gitsource.Source{}, "needs git"),
		Entry("a password", gitsource.Source{Git: "https://me:hunter2@example.com/a"}, "no password"),
		Entry("a token as the user", gitsource.Source{Git: "https://hunter2@example.com/a"}, "no password"),
		Entry("a password, scp-like", gitsource.Source{Git: "me:hunter2@example.com:a"}, "no password"),
		Entry("a transport helper", gitsource.Source{Git: "ext::true"}, "git takes an https://"),
		Entry("plain HTTP", gitsource.Source{Git: "http://example.com/a"}, "git takes an https://"),
		Entry("an option as URL", gitsource.Source{Git: "--upload-pack=true"}, "git takes an https://"),
		Entry("an option as ref", gitsource.Source{Git: "a", Ref: "--all"}, `ref "--all"`),
		Entry("a refspec", gitsource.Source{Git: "a", Ref: "main:other"}, `ref "main:other"`),
		Entry("a path upwards", gitsource.Source{Git: "a", Path: "skills/../.."}, "leads out"),
		Entry("an absolute path", gitsource.Source{Git: "a", Path: "/skills"}, "leads out"),
	)
})

var _ = Describe("using a source", func() {
	var first string
	BeforeEach(func() { first = newUpstream() })

	It("pins HEAD, branches, tags and commits, in a sorted lock", func() {
		git("tag", "--annotate", "--message=One", "v1")
		writeSkill("refunds", "Returns cash.")
		second := commit()
		paths, err := use(project(team("v1"), team("main"), team(""), team(first)))
		Expect(err).NotTo(HaveOccurred())
		old, now := stateDir+"/shared/"+first[:12]+"/team/skills", stateDir+"/shared/"+second[:12]+"/team/skills"
		Expect(paths).To(Equal([]string{old, now, now, old}))
		Expect(read(old, "refunds/SKILL.md")).To(ContainSubstring("Returns money"))
		Expect(read(lockFile)).To(MatchRegexp(`(?s)"format_version": 1,.*"HEAD",\s+"commit": "%s".*"main".*"v1",\s+"commit": "%s"`, second, first))
		Expect(read(stateDir, ".gitignore")).To(Equal("*\n"))
	})

	It("reads a SHA-256 repository by a file URL", func() {
		id := newUpstream("--object-format=sha256")
		dir, _ := filepath.Abs("team")
		Expect(mustUse(gitsource.Source{Git: "file://" + dir})).To(HaveSuffix(id[:12] + "/team"))
	})

	It("needs neither git nor the remote once the commit is there", func() {
		path := mustUse(team(""))
		Expect(os.RemoveAll("team")).To(Succeed())
		GinkgoT().Setenv("PATH", "")
		Expect(mustUse(team(""))).To(Equal(path))
	})

	DescribeTable("fetches the pinned commit after the ref has moved", func(protocol string) {
		write("config", "[protocol]\nversion = "+protocol+"\n")
		config, _ := filepath.Abs("config")
		GinkgoT().Setenv("GIT_CONFIG_GLOBAL", config)
		mustUse(team("main"))
		writeSkill("refunds", "Returns cash.")
		commit()
		Expect(os.RemoveAll(stateDir)).To(Succeed())
		Expect(read(mustUse(team("main")), "refunds/SKILL.md")).To(ContainSubstring("Returns money"))
	}, Entry("by its id", "2"), Entry("from a server that gives out no commit by id", "0"))

	It("refuses a pin that was force-pushed away, and keeps it", func() {
		mustUse(team("main"))
		forcePush()
		Expect(os.RemoveAll(stateDir)).To(Succeed())
		Expect(use(project(team("main")))).Error().To(beBadInput("skilldrill skill update"))
		Expect(read(lockFile)).To(ContainSubstring(first))
	})

	DescribeTable("refuses an edited checkout until it is deleted", func(edit func(path string) error, words string) {
		path := mustUse(team(""))
		Expect(edit(path)).To(Succeed())
		Expect(use(project(team("")))).Error().To(And(beBadInput(words), beBadInput("delete "+filepath.Dir(path))))
		Expect(os.RemoveAll(filepath.Dir(path))).To(Succeed())
		Expect(mustUse(team(""))).To(Equal(path))
	},
		Entry("a changed file", func(path string) error { return os.WriteFile(path+"/refunds/SKILL.md", []byte("x"), 0o644) }, "skills/refunds/SKILL.md"),
		Entry("a new file", func(path string) error { return os.WriteFile(path+"/new.md", nil, 0o644) }, "skills/new.md"),
		Entry("a deleted skill", func(path string) error { return os.RemoveAll(path + "/shipping") }, "skills/shipping/SKILL.md"),
		Entry("no seal", func(path string) error { return os.RemoveAll(path + "/../.skilldrill") }, "seal"),
	)

	DescribeTable("names a mistake, and writes no lock", func(source gitsource.Source, words string) {
		git("tag", "both")
		write("team/docs/notes.txt", "Notes")
		commit()
		git("branch", "both")
		Expect(use(project(team(""), source))).Error().To(beBadInput(words))
		Expect(lockFile).NotTo(BeAnExistingFile())
	},
		Entry("a misspelt ref", team("mian"), `"main"`),
		Entry("a short id", team("abcdef12"), "in full"),
		Entry("an unknown id", team("0123456789012345678901234567890123456789"), "no such commit"),
		Entry("an ambiguous ref", team("both"), "refs/tags/both"),
		Entry("a misspelt path", gitsource.Source{Git: "../team", Path: "skils"}, `"skills"`),
		Entry("a path with no skills", gitsource.Source{Git: "../team", Path: "docs"}, `no skills in "docs"`),
	)

	DescribeTable("refuses a lock", func(text, words string) {
		write(lockFile, text)
		Expect(use(project(team("")))).Error().To(beBadInput(words))
		Expect(read(lockFile)).To(Equal(text))
	},
		Entry("of a newer format", `{"format_version": 2, "other": 1}`, "upgrade skilldrill"),
		Entry("with a merge conflict", "<<<<<<< HEAD\n{}", "skilldrill.lock:1"),
		Entry("with no commit id", `{"format_version": 1, "shared_skills": [{"git": "../team", "ref": "HEAD", "commit": "../x"}]}`, "not a full commit id"),
	)

	It("keeps links within the repository, and none that leave it", func() {
		write("private/SKILL.md", "Private")
		private, _ := filepath.Abs("private")
		Expect(os.Symlink("refunds/SKILL.md", "team/skills/alias.txt")).To(Succeed())
		Expect(os.Symlink(private, "team/absolute")).To(Succeed())
		Expect(os.Symlink("..", "team/up")).To(Succeed())
		commit()
		path := mustUse(team(""))
		Expect(read(path, "alias.txt")).To(ContainSubstring("Returns money"))
		Expect(path + "/../absolute").NotTo(BeAnExistingFile())
		for _, within := range []string{"", "absolute", "up/team"} {
			Expect(use(project(gitsource.Source{Git: "../team", Path: within}))).Error().To(beBadInput("leads out of the repository"))
		}
	})

	It("runs none of the user's hooks or filters, and leaves the repository of a calling hook alone", func() {
		here, _ := filepath.Abs(".")
		write("team/.gitattributes", "* text eol=crlf filter=upper\n")
		commit()
		write("hooks/post-index-change", "#!/bin/sh\ntouch "+here+"/hooked\n")
		Expect(os.Chmod("hooks/post-index-change", 0o755)).To(Succeed())
		write("config", "[core]\nhooksPath = "+here+"/hooks\n[filter \"upper\"]\nsmudge = tr a-z A-Z\n")
		GinkgoT().Setenv("GIT_CONFIG_GLOBAL", here+"/config")
		GinkgoT().Setenv("GIT_INDEX_FILE", here+"/index")
		Expect(read(mustUse(team("")), "refunds/SKILL.md")).To(Equal(read("team/skills/refunds/SKILL.md")))
		Expect("hooked").NotTo(BeAnExistingFile())
		Expect("index").NotTo(BeAnExistingFile())
	})

	It("lets several runs begin at once, and loses no pin", func() {
		var group errgroup.Group
		for _, ref := range []string{"", "main", first, "", "main", first} {
			group.Go(func() error { _, err := use(project(team(ref))); return err })
		}
		Expect(group.Wait()).To(Succeed())
		Expect(project(team(""), team("main"), team(first)).Paths(context.Background())).To(HaveLen(3))
		Expect(filepath.Glob(stateDir + "/shared/.draft-*")).To(BeEmpty())
	})

	It("tells an unreachable remote from a mistake", func() {
		Expect(use(project(gitsource.Source{Git: "../nowhere"}))).Error().To(Satisfy(unreachable))
	})

	It("leaves nothing behind when interrupted while a server is silent", func() {
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		Expect(err).NotTo(HaveOccurred())
		DeferCleanup(listener.Close)
		GinkgoT().Setenv("no_proxy", "127.0.0.1")
		ctx, cancel := context.WithCancel(context.Background())
		defer cancel()
		go func() {
			if connection, err := listener.Accept(); err == nil {
				cancel()
				_, _ = io.Copy(io.Discard, connection) // until git is gone
				_ = connection.Close()
			}
		}()
		Expect(project(gitsource.Source{Git: "https://" + listener.Addr().String() + "/team"}).Pin(ctx)).Error().To(MatchError(context.Canceled))
		Expect(os.ReadDir(stateDir + "/shared")).To(BeEmpty())
		Expect(lockFile).NotTo(BeAnExistingFile())
	})
})
