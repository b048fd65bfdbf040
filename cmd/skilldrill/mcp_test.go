//go:build linux

package main

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"syscall"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/gexec"

	"github.com/skilldrill/skilldrill/engine/mcp/mcptest"
	"github.com/skilldrill/skilldrill/engine/sandbox/sandboxtest"
	"github.com/skilldrill/skilldrill/harness/record"
)

var _ = Describe("A project with an MCP server", Ordered, ContinueOnFailure, func() {
	var program, starts string
	var w *workspace
	BeforeAll(func() {
		var err error
		program, err = gexec.Build(mcptest.Program, "-buildvcs=false")
		Expect(err).NotTo(HaveOccurred())
		DeferCleanup(gexec.CleanupBuildArtifacts)
	})
	declare := func(settings string, flags ...string) {
		argv := strings.Join(append([]string{program, "-starts", starts}, flags...), ", ")
		write("skilldrill.yaml", fmt.Sprintf("mcp_servers:\n  shop: {command: [%s], %s}\n", argv, settings))
	}
	const harmless = "overrides: {add: {scope: read_only}, fail: {scope: read_only}, exit: {scope: read_only}, hang: {scope: read_only}}"
	BeforeEach(func() {
		w, starts = newWorkspace(), GinkgoT().TempDir()+"/starts"
		declare(harmless)
		write("golden/add.yaml", "cases:\n  - {id: sum, skill: add, input: {a: 1, b: 2}, expect: {output: {sum: 3}}}\n")
	})
	started := func() (pids []int) {
		text, _ := os.ReadFile(starts)
		for line := range strings.FieldsSeq(string(text)) {
			pid, _ := strconv.Atoi(line)
			pids = append(pids, pid)
		}
		return pids
	}
	expectOneStart := func() {
		GinkgoHelper()
		Expect(started()).To(HaveLen(1))
		Expect(sandboxtest.Running(started())).To(BeEmpty())
	}
	add := func(input string, flags ...string) outcome {
		return w.skilldrill(append([]string{"task", "start", "add", "--input", input}, flags...)...)
	}

	It("offers the tools of every page, unaltered", func() {
		Expect(w.skilldrill("run")).To(exitWith(exitPass))
		Expect(latestRecord().Listings()).To(And(HaveLen(9), ContainElement(And(
			HaveField("Name", "add"), HaveField("Description", "Adds two numbers  and gives their sum."), HaveField("InputSchema", BeEquivalentTo(mcptest.AddSchema))))))
	})

	It("offers only the chosen tools, under the prefix", func() {
		declare("tools: [add, echo], prefix: shop_, trust_hints: true")
		edit("golden/add.yaml", "skill: add", "skill: shop_add")
		Expect(w.skilldrill("run")).To(exitWith(exitPass))
		Expect(latestRecord().Listings()).To(HaveExactElements(HaveField("Name", "shop_add"), HaveField("Name", "shop_echo")))
	})

	It("routes to them", func() {
		Expect(w.skilldrill("route", "add two numbers", "--format", "json").Stdout).To(ContainSubstring(`"answer": "add"`))
		expectOneStart()
	})

	It("starts it once for listing, two models, and many cases of tools, manifests and workflows", func() {
		write("skills/plus/manifest.yaml", "name: plus\ndescription: Totals.\nauth: {scope: read_only}\nexecutor: {mcp: {server: shop, tool: add}}\n")
		write("workflows/twice.yaml", `name: twice
steps:
  - {id: first, skill: add, inputs: {a: "${input.a}", b: "${input.b}"}}
  - {id: second, skill: plus, inputs: {a: "${first.output.data.sum}", b: 0}}
`)
		text := "cases:\n"
		for i := range 60 {
			target := []string{"skill: add", "skill: plus", "workflow: twice"}[i%3]
			text += fmt.Sprintf("  - {id: n%d, %s, input: {a: %[1]d, b: 1}, expect: {output: {sum: %[3]d}}}\n", i, target, i+1)
		}
		write("golden/many.yaml", text)
		Expect(w.run(serve(perfect), "--model", "builtin")).To(exitWith(exitPass))
		Expect(latestRecord().Cases).To(HaveLen(61))
		expectOneStart()
	})

	It("starts it once for a task and its smoke test", func() {
		Expect(add(`{"a": 1, "b": 2}`, "--smoke")).To(exitWith(exitPass))
		expectOneStart()
	})

	It("starts it once under --changed, which takes what calls it for changed", func() {
		write("skills/one/manifest.yaml", "name: one\ndescription: Gives one.\nexecutor: {transform: {n: 1}}\n")
		write("golden/one.yaml", "cases:\n  - {id: same, skill: one, input: {}, expect: {output: {n: 1}}}\n")
		commitAll()
		Expect(w.skilldrill("run", "--changed", "HEAD")).To(exitWith(exitPass))
		Expect(latestRecord().Cases).To(ConsistOf(HaveField("ID", "add:sum")))
		Expect(latestRecord().Selection.Changed.Skills).To(ContainElement("add"))
		expectOneStart()
	})

	It("takes a tool for production, though it hints that it only reads", func() {
		declare("")
		Expect(w.skilldrill("run")).To(And(exitWith(exitNotMeasured), HaveField("Stdout", ContainSubstring("--live"))))
		Expect(add(`{"a": 1, "b": 2}`)).To(HaveField("Stdout", ContainSubstring("HUMAN_APPROVAL")))
	})

	It("holds a tool to its schemas", func() {
		Expect(add(`{"a": "one", "b": 2}`)).To(beRefused("/a"))
		Expect(add(`{"a": -5, "b": 2}`)).To(And(exitWith(exitFail), HaveField("Stdout", ContainSubstring("invalid_output"))))
	})

	It("holds a tool to its own timeout and retry policy", func() {
		declare("overrides: {hang: {scope: read_only, timeout_seconds: 0.02, retry_policy: safe_retry}}")
		write("golden/add.yaml", "cases:\n  - {skill: hang, input: {}, expect: {state: FAILED, failure: {kind: timeout}, attempts: {hang: 3}}}\n")
		Expect(w.skilldrill("run")).To(exitWith(exitPass))
	})

	It("counts a tool's error as a miss, and the server's death as an outage", func() {
		write("golden/add.yaml", "cases:\n  - {skill: fail, input: {}}\n")
		Expect(w.skilldrill("run")).To(And(exitWith(exitFail), HaveField("Stdout", ContainSubstring("the shelf is empty"))))
		write("golden/add.yaml", "cases:\n  - {skill: exit, input: {}}\n")
		Expect(w.skilldrill("run")).To(exitWith(exitNotMeasured))
	})

	It("calls a declared stub in place of a production tool", func() {
		declare("")
		write("stubs.yaml", "routes:\n  - {skill: add, replies: [{json: {sum: 42}}]}\n")
		edit("golden/add.yaml", "sum: 3", "sum: 42")
		Expect(w.skilldrill("run")).To(exitWith(exitPass))
	})

	It("cannot be measured if the server cannot be listed", func() {
		write("skilldrill.yaml", "mcp_servers:\n  shop: {command: [sh, -c, 'echo no licence >&2; exit 9']}\n")
		for _, verb := range [][]string{{"run"}, {"route", "add"}, {"task", "start", "add"}} {
			Expect(w.skilldrill(verb...)).To(And(exitWith(exitNotMeasured), HaveField("Stderr", contain("skilldrill.yaml:2", "shop", "exit status 9", "no licence"))))
		}
	})

	It("keeps the secret of a server over HTTP out of the record", func() {
		honest := mcptest.Handler(nil)
		server := httptest.NewServer(http.HandlerFunc(func(reply http.ResponseWriter, request *http.Request) {
			if request.Header.Get("Authorization") != "Bearer two numbers" {
				http.Error(reply, "who is "+request.Header.Get("Authorization"), http.StatusUnauthorized)
				return
			}
			honest.ServeHTTP(reply, request)
		}))
		DeferCleanup(server.Close)
		write("skilldrill.yaml", fmt.Sprintf(`environments: {default: {SHOP: %q}}
mcp_servers:
  shop: {url: "${vars.SHOP}/mcp", headers: {Authorization: "Bearer ${secret.KEY}"}, scope: read_only}
`, server.URL))
		w.env["KEY"] = "stale"
		Expect(w.skilldrill("run")).To(And(exitWith(exitNotMeasured), HaveField("Stderr", contain("401", "who is Bearer [secret]"))))
		w.env["KEY"] = "two numbers" // which a description holds
		Expect(w.skilldrill("run")).To(exitWith(exitPass))
		Expect(latestRecord().Skills[0]).To(WithTransform(func(s record.Skill) string { return s.Description }, HavePrefix("Adds [secret]")))
	})

	DescribeTable("refuses a mistake, and still stops the server",
		func(settings, manifest string, words ...string) {
			declare(settings)
			write("skills/mine/manifest.yaml", "description: Mine.\n"+manifest)
			Expect(w.skilldrill("run")).To(beRefused(words...))
			Expect(sandboxtest.Running(started())).To(BeEmpty())
		},
		Entry("a name clash", "", "name: echo", "skilldrill.yaml:2", "skills/mine/manifest.yaml", "prefix"),
		Entry("an unknown chosen tool", "tools: [add, ecko]", "name: mine", `no tool "ecko"`, `"echo"`),
		Entry("an override for no tool", "overrides: {ad: {scope: write}}", "name: mine", `no tool "ad"`),
		Entry("an unknown server", "", "name: mine\nexecutor: {mcp: {server: shpo, tool: add}}", "manifest.yaml:3", `"shpo" is not under`),
		Entry("an unknown key", "scopes: write", "name: mine", "skilldrill.yaml:2", `unknown key "scopes"`),
	)

	It("stops a server that is in mid-call, and ignores the end of its input, on Ctrl-C", func() {
		binary := realBinary()
		declare(harmless, "-stubborn")
		write("golden/add.yaml", "cases:\n  - {skill: hang, input: {}}\n")
		session, err := gexec.Start(exec.Command(binary, "run"), GinkgoWriter, GinkgoWriter)
		Expect(err).NotTo(HaveOccurred())
		DeferCleanup(func() { session.Kill().Wait() })
		Eventually(record.StateDir).Should(BeADirectory())
		Eventually(session.Signal(syscall.SIGINT)).Should(gexec.Exit(exitInterrupted))
		expectOneStart()
	})
})
