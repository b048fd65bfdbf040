package services_test

import (
	"encoding/base64"
	"net/http"
	"net/http/cgi"
	"net/http/httptest"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

const (
	keylessModel = `echo "models: {hosted: {model: m, api_key_env: KEY, base_url: 'http://127.0.0.1:1/v1'}}" ` +
		`>skilldrill.yaml`
	addCase     = `echo 'cases: [{input: Write me a poem, expect: no_skill}]' >golden/poem.yaml`
	dropCase    = `rm golden/poem.yaml`
	editReadme  = `echo more >>README`
	editBody    = `echo 'Be brief.' >>skills/order-lookup/SKILL.md`
	ruinListing = `printf -- '---\nname: order-lookup\ndescription: Bakes bread.\n---\n' >skills/order-lookup/SKILL.md`
	parcelCases = `for ask in 'Where is my parcel' 'Show the delivery status' 'Is there tracking for it'; do
		echo "- {input: $ask, expect: order-lookup}"; done | cat <(echo cases:) - >golden/parcels.yaml`
)

// origin is a repository with a project on main, behind a server that asks for the job's token as a private one does.
type origin struct {
	dir, binary, server string
}

var tokenHeader = "basic " + base64.StdEncoding.EncodeToString([]byte("x-access-token:made-up-token"))

func newOrigin(binary string) *origin {
	root := GinkgoT().TempDir()
	o := &origin{dir: filepath.Join(root, "agent"), binary: binary}
	shell(root, `git init -qb main agent; cd agent; git config user.name Ann; git config user.email ann@example.com`)
	o.commit("main", `"$1" init; `+addCase)
	git, err := exec.LookPath("git")
	Expect(err).NotTo(HaveOccurred())
	backend := &cgi.Handler{
		Path: git, Args: []string{"http-backend"}, Env: []string{"GIT_PROJECT_ROOT=" + root, "GIT_HTTP_EXPORT_ALL=1"},
	}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !slices.Equal(r.Header.Values("Authorization"), []string{tokenHeader}) {
			http.Error(w, "one token is needed", http.StatusForbidden)
			return
		}
		backend.ServeHTTP(w, r)
	}))
	DeferCleanup(server.Close)
	o.server = server.URL
	return o
}

// commit runs a script on a branch, which starts from main if it is new, and commits what it did.
func (o *origin) commit(branch, script string) {
	GinkgoHelper()
	shell(o.dir, `git checkout -q "$2" 2>/dev/null || git checkout -qB "$2"; `+script+`; git add -A; git commit -qm edit`,
		o.binary, branch)
}

func (o *origin) commitOf(ref string) string {
	return strings.TrimSpace(shell(o.dir, `git rev-parse "$1"`, ref))
}

// checkOut makes the trial merge of the branch "change" as refs/pull/7/merge, and fetches one ref into an empty folder.
func (o *origin) checkOut(dir, ref string, fetchOptions ...string) {
	GinkgoHelper()
	shell(o.dir, `git checkout -q --detach main; git merge -q --no-ff -m merge change
		git update-ref refs/pull/7/merge HEAD; git checkout -q main`)
	shell(dir, `find . -mindepth 1 -delete; git init -q; git remote add origin "$1/agent"
		git -c "http.extraheader=Authorization: $2" fetch -q "${@:4}" origin "$3"; git checkout -q FETCH_HEAD`,
		append([]string{o.server, tokenHeader, ref}, fetchOptions...)...)
}

var _ = Describe("The GitHub action on a pull request", Label("ci"), func() {
	type with = map[string]string
	var j *job
	var o *origin
	auto := with{"base": "auto"}
	BeforeEach(func() {
		j = newJob()
		o = newOrigin(j.context["inputs.binary"])
		j.env["GITHUB_SERVER_URL"] = o.server
		j.pullRequestFrom("shop/agent")
	})
	// push commits to the pull request, and checks it out as actions/checkout does by default.
	push := func(script string) {
		GinkgoHelper()
		o.commit("change", script)
		o.checkOut(string(j.project), "refs/pull/7/merge", "--depth=1")
		j.context["github.event.pull_request.head.sha"] = o.commitOf("change")
		j.context["github.event.pull_request.base.ref"] = "main"
		j.context["github.event.action"], j.context["github.event.label.name"] = "synchronize", ""
	}
	label := func(action, name, senderType string) {
		j.context["github.event.action"], j.context["github.event.label.name"] = action, name
		j.context["github.event.sender.type"] = senderType
	}

	It("blames an edit in the workflow that init writes, with no baseline file", func() {
		o.commit("main", parcelCases+`; "$1" init --ci skill-change`)
		push(editBody)
		Expect(j.play("skill-change")).To(Equal([]int{0, 0}))
		push(ruinListing)
		Expect(j.play("skill-change")[0]).To(Equal(1))
		Expect(j.log).To(ContainSubstring("undoing the change to order-lookup"))
		Expect(j.read(".github/workflows/skilldrill-skill-change.yml")).To(ContainSubstring("labeled, unlabeled"))
	})

	It("passes the pull request that adds the project, in a folder", func() {
		push(`"$1" init "my agent"`)
		Expect(j.use(with{"base": "auto", "working-directory": "my agent", "args": "--blame"})).To(BeZero())
	})

	Describe("whose base gained a case after it branched", func() {
		var branched string
		BeforeEach(func() {
			branched = o.commitOf("main")
			o.commit("change", editBody)
			o.commit("main", `echo 'cases: [{input: Sing a song, expect: no_skill}]' >golden/song.yaml`)
			push(editReadme)
		})

		It("compares the trial merge with its first parent, and leaves the token in no file", func() {
			Expect(j.use(auto)).To(BeZero())
			Expect(j.log).To(ContainSubstring("skilldrill/base is " + o.commitOf("main")))
			Expect(j.read(".git/config") + j.log).NotTo(ContainSubstring(strings.TrimPrefix(tokenHeader, "basic ")))
		})

		It("compares a checkout of its head with the commit that it branched from", func() {
			o.checkOut(string(j.project), "change", "--depth=1")
			Expect(j.use(auto)).To(BeZero())
			Expect(j.log).To(ContainSubstring("skilldrill/base is " + branched))
		})

		It("does not take a head that merged main for the trial merge", func() {
			shell(o.dir, `git checkout -q change; git merge -q -m update main`)
			j.context["github.event.pull_request.head.sha"] = o.commitOf("change")
			o.checkOut(string(j.project), "change", "--depth=1")
			Expect(j.use(auto)).To(BeZero())
			Expect(j.log).To(ContainSubstring("skilldrill/base is " + o.commitOf("main")))
		})

		It("leaves a full checkout full", func() {
			o.checkOut(string(j.project), "change")
			Expect(j.use(with{"base": "origin/main"})).To(Equal(1), "this branch lacks the new case")
			Expect(filepath.Join(string(j.project), ".git", "shallow")).NotTo(BeAnExistingFile())
		})

		It("fetches where the checkout kept its own token", func() {
			shell(string(j.project), `git config "http.$1/.extraheader" "AUTHORIZATION: $2"`, o.server, tokenHeader)
			Expect(j.use(auto)).To(BeZero())
		})

		It("gives --changed the same base", func() {
			Expect(j.use(with{"base": "auto", "args": "--changed skilldrill/base"})).To(BeZero())
		})
	})

	Describe("that drops a case", func() {
		BeforeEach(func() { push(dropCase) })

		It("fails until a person sets the label, and again after the next push", func() {
			Expect(j.use(auto)).To(Equal(1))
			Expect(j.left("comment")).To(And(ContainSubstring("1 case dropped"), ContainSubstring("`skilldrill-accept`")))
			label("labeled", "Skilldrill-Accept", "User")
			Expect(j.use(auto)).To(BeZero())
			push(editReadme)
			Expect(j.use(auto)).To(Equal(1))
		})

		It("takes another label's name as text", func() {
			const name = `ok* $(touch made) "`
			label("labeled", "okay", "User")
			Expect(j.use(with{"base": "auto", "accept-label": name})).To(Equal(1))
			label("labeled", name, "User")
			Expect(j.use(with{"base": "auto", "accept-label": name})).To(BeZero())
			Expect(filepath.Join(string(j.project), "made")).NotTo(BeAnExistingFile())
		})

		DescribeTable("is not accepted", func(action, name, senderType string) {
			label(action, name, senderType)
			Expect(j.use(auto)).To(Equal(1))
		},
			Entry("when the label is removed", "unlabeled", "skilldrill-accept", "User"),
			Entry("by another label", "labeled", "docs", "User"),
			Entry("by a bot", "labeled", "skilldrill-accept", "Bot"),
		)
	})

	DescribeTable("refuses", func(inputs with, why string) {
		push(editReadme)
		Expect(j.use(inputs)).To(Equal(2))
		Expect(j.log).To(ContainSubstring(why))
	},
		Entry("--accept in args", with{"base": "auto", "args": "--accept"}, "would accept every change"),
		Entry("--base in args", with{"args": "--base=main"}, "as the input base"),
		Entry("a base that does not exist", with{"base": "mian"}, "could not be fetched"),
		Entry("a base that is an option", with{"base": "--all"}, "must be auto, a branch"),
		Entry("a token that cannot read", with{"base": "auto", "token": "other"}, "contents: read"),
		Entry("a base for a drill", with{"base": "auto", "command": "drill"}, "only for the command run"),
	)

	Describe("from a fork, which has no key,", func() {
		BeforeEach(func() {
			o.commit("main", keylessModel)
			j.pullRequestFrom("stranger/agent")
		})

		It("passes if nothing that the model sees has changed, says so, and does not comment", func() {
			push(editReadme)
			Expect(j.use(nil)).To(BeZero())
			Expect(j.log).To(MatchRegexp(`::warning .*the model was not measured`))
			Expect(filepath.Join(j.temp, "comment")).NotTo(BeAnExistingFile())
			Expect(j.use(with{"unmeasured": "fail"})).To(Equal(3))
			Expect(j.use(with{"base": "auto", "args": "--changed skilldrill/base"})).To(BeZero())
		})

		DescribeTable("is inconclusive otherwise, whatever the inputs and the label", func(edit string) {
			push(edit)
			Expect(j.use(with{"unmeasured": "warn"})).To(Equal(3))
			label("labeled", "skilldrill-accept", "User")
			Expect(j.use(auto)).To(Equal(3))
		},
			Entry("a description", ruinListing),
			Entry("a body", editBody),
			Entry("the system prompt", `echo 'Use no skill.' >prompt.md; echo 'system_prompt: prompt.md' >>skilldrill.yaml`),
		)

		It("does not pass by taking the model out of the project", func() {
			push(`echo 'default_models: [builtin]' >skilldrill.yaml`)
			Expect(j.use(auto)).To(Equal(1))
		})
	})
})
