package executor_test

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"sync"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/gexec"

	"github.com/skilldrill/skilldrill/engine/executor"
	"github.com/skilldrill/skilldrill/engine/executor/conformance"
	"github.com/skilldrill/skilldrill/engine/failure"
	"github.com/skilldrill/skilldrill/engine/mcp"
	"github.com/skilldrill/skilldrill/engine/mcp/mcptest"
	"github.com/skilldrill/skilldrill/engine/sandbox/sandboxtest"
	"github.com/skilldrill/skilldrill/internal/document"
	"github.com/skilldrill/skilldrill/internal/problem"
)

var buildMCPProgram = sync.OnceValues(func() (string, error) { return gexec.Build(mcptest.Program) })

var _ = ReportAfterSuite("remove the MCP server", func(Report) { gexec.CleanupBuildArtifacts() })

func mcpProgram() string {
	GinkgoHelper()
	path, err := buildMCPProgram()
	Expect(err).NotTo(HaveOccurred())
	return path
}

func parseServers(written string) (*executor.MCPServers, problem.List) {
	GinkgoHelper()
	node, err := document.ParseYAML([]byte(written), problem.Position{Path: filepath.Join(GinkgoT().TempDir(), "skilldrill.yaml"), Line: 1})
	Expect(err).NotTo(HaveOccurred())
	return executor.ParseMCPServers(node)
}

// shop is a project with one MCP server, named shop.
type shop struct{ executor.Environment }

func shopWith(settings string, values ...any) shop {
	GinkgoHelper()
	servers, problems := parseServers("shop: {" + fmt.Sprintf(settings, values...) + "}")
	Expect(problems).To(BeEmpty())
	DeferCleanup(servers.Close)
	return shop{executor.Environment{MCP: servers, Secret: func(string) string { return token }}}
}

func (s shop) tool(name string) executor.Executor {
	GinkgoHelper()
	return executor.New(specOf("executor: {mcp: {server: shop, tool: "+name+"}}"), s.Environment)
}

func (s shop) call(name string, input object) executor.Result { return run(s.tool(name), input) }

func (s shop) pid() int {
	GinkgoHelper()
	result := s.call("inspect", nil)
	Expect(result.Error).To(BeNil())
	return int(result.Data.(object)["pid"].(float64))
}

func stdioShop() shop {
	return shopWith(`command: [%q], env: {TOKEN: "${secret.TOKEN}"}`, mcpProgram())
}

func httpShop(options sdk.StreamableHTTPOptions) func() shop {
	return func() shop {
		server := httptest.NewServer(mcptest.Handler(&options))
		DeferCleanup(server.Config.Close) // which, unlike server.Close, does not wait for a tool that hangs
		return shopWith("url: %q", server.URL)
	}
}

func describeMCP(transport string, open func() shop) {
	tool := func(name string) func() executor.Executor {
		return func() executor.Executor { return open().tool(name) }
	}
	conformance.Describe("MCP over "+transport, conformance.Factory{Echo: tool("echo"), Failing: tool("fail"), Hanging: tool("hang")})

	Describe("an MCP tool over "+transport, func() {
		It("fails in the tool's own words", func() {
			Expect(open().call("fail", nil)).To(failWith(failure.SkillError, "the shelf is empty"))
		})

		It("is rejected if the server does not have it", func() {
			Expect(open().call("absent", nil)).To(failWith(failure.Rejected, "shop", "absent"))
		})

		It("gets a write's idempotency key", func(ctx SpecContext) {
			result := open().tool("inspect").Execute(ctx, executor.Call{IdempotencyKey: "key-1"})
			Expect(result.Data).To(HaveKeyWithValue("meta", HaveKeyWithValue(mcp.IdempotencyKey, "key-1")))
		})

		It("refuses an endless reply, and serves the next call", func() {
			server := open()
			Expect(server.call("flood", nil)).To(failWith(failure.Malformed, "4 MiB"))
			Expect(server.call("echo", object{"n": 1.0})).To(succeedWith(object{"n": 1.0}))
		})

		It("is not reached after the servers are closed", func() {
			server := open()
			server.pid()
			server.MCP.Close()
			Expect(server.call("echo", nil)).To(failWith(failure.Unreachable, "stopped"))
		})
	})
}

var _ = Describe("whatever the transport,", func() {
	describeMCP("stdio", stdioShop)
	describeMCP("HTTP with a session", httpShop(sdk.StreamableHTTPOptions{}))
	describeMCP("stateless HTTP", httpShop(sdk.StreamableHTTPOptions{Stateless: true, JSONResponse: true}))
})

var _ = Describe("an MCP server's process", func() {
	It("is started once for many callers at once", func() {
		starts := filepath.Join(GinkgoT().TempDir(), "starts")
		server := shopWith("command: [%q, -starts, %q]", mcpProgram(), starts)
		results := make([]executor.Result, 50)
		var calls sync.WaitGroup
		for i := range results {
			tool := server.tool("add")
			calls.Go(func() { results[i] = run(tool, object{"a": 1.0, "b": 2.0}) })
		}
		calls.Wait()
		Expect(results).To(HaveEach(succeedWith(object{"sum": 3.0})))
		Expect(os.ReadFile(starts)).To(BeEquivalentTo(fmt.Sprintln(server.pid())))
	})

	It("outlives a call that times out", func(ctx SpecContext) {
		server := stdioShop()
		before := server.pid()
		limited, cancel := context.WithTimeout(ctx, 20*time.Millisecond)
		defer cancel()
		Expect(server.tool("hang").Execute(limited, executor.Call{})).To(failWith(failure.Timeout))
		Expect(server.pid()).To(Equal(before))
	})

	It("leaves a call in doubt when it dies, and is started again for the next", func() {
		server := stdioShop()
		before := server.pid()
		Expect(server.call("exit", nil)).To(failWith(failure.ConnectionLost, "exit status 7", "out of cheese [secret]"))
		Expect(server.pid()).NotTo(Equal(before))
	})

	It("is stopped with its children, though it ignores the end of its input", func() {
		if runtime.GOOS != "linux" {
			Skip("processes are looked up in /proc")
		}
		server := shopWith("command: [%q, -stubborn]", mcpProgram())
		family := []int{server.pid(), int(server.call("spawn", nil).Data.(float64))}
		Expect(sandboxtest.Running(family)).To(Equal(family))
		server.MCP.Close()
		sandboxtest.ExpectGone(family)
	})

	It("gets the declared secret, which no result shows", func() {
		Expect(stdioShop().call("inspect", nil).Data).To(HaveKeyWithValue("token", "[secret]"))
	})

	It("gets no undeclared variable", func() {
		GinkgoT().Setenv("TOKEN", "undeclared")
		Expect(shopWith("command: [%q]", mcpProgram()).call("inspect", nil).Data).To(HaveKeyWithValue("token", ""))
	})

	DescribeTable("that does not start has been sent nothing",
		func(settings string, kind failure.Kind, words string) {
			Expect(shopWith("%s", settings).call("echo", nil)).To(failWith(kind, words))
		},
		Entry("no such program", "command: [./absent]", failure.Misconfigured, "absent"),
		Entry("an unset variable", `command: [sh], env: {A: "${vars.A}"}`, failure.Misconfigured, "vars.A"),
		Entry("an early exit", `command: [sh, -c, "echo no licence >&2; exit 3"]`, failure.Unreachable, "no licence"),
		Entry("silence", "command: [sleep, 600], start_timeout_seconds: 0.05", failure.Timeout, "did not start in 50ms"),
	)

	Describe("and the user's files", func() {
		var private, shared string
		BeforeEach(func() {
			private, shared = filepath.Join(GinkgoT().TempDir(), "private"), filepath.Join(GinkgoT().TempDir(), "shared")
			for _, path := range []string{private, shared} {
				Expect(os.WriteFile(path, []byte("words"), 0o600)).To(Succeed())
			}
		})
		expectConfined := func(read executor.Executor) {
			GinkgoHelper()
			sandboxtest.RequireConfinement()
			Expect(run(read, object{"path": shared})).To(succeedWith(object{"text": "words"}))
			Expect(run(read, object{"path": private})).To(failWith(failure.SkillError, private, "sandbox"))
		}

		DescribeTable("reads only the declared ones", func(scope string) {
			expectConfined(shopWith("command: [%q], scope: %s, read: [%q]", mcpProgram(), scope, shared).tool("read"))
		}, Entry("when read_only", "read_only"), Entry("when sandbox", "sandbox"))

		It("takes the scope of the manifest that declares it inline", func() {
			spec := specOf("auth: {scope: read_only}", fmt.Sprintf("executor: {mcp: {server: {command: [%q], read: [%q]}, tool: read}}", mcpProgram(), shared))
			expectConfined(executor.New(spec, stdioShop().Environment))
		})

		It("reads any with no declared scope", func() {
			Expect(stdioShop().call("read", object{"path": private})).To(succeedWith(object{"text": "words"}))
		})
	})
})

var _ = Describe("an MCP executor", func() {
	It("goes to the stub in place of its server, with dummy secrets", func() {
		stub := serve(mcptest.Handler(nil).ServeHTTP)
		for _, server := range []shop{
			shopWith(`url: "${vars.UNSET}/api", headers: {Authorization: "${secret.KEY}"}`),
			shopWith("command: [./absent]"),
		} {
			server.Stub = &url.URL{Scheme: "http", Host: stub.host()}
			server.Secret = func(string) string { panic("a secret was read") }
			Expect(server.call("echo", object{"n": 1.0})).To(succeedWith(object{"n": 1.0}))
		}
		Expect(stub.received()[0].Header.Get("Authorization")).To(Equal("dummy-KEY"))
		Expect(stub.received()).To(HaveEach(And(
			HaveField("URI", "/mcp"), HaveField("Header", HaveKeyWithValue(http.CanonicalHeaderKey(executor.SkillHeader), []string{"orders"})))))
	})

	DescribeTable("is checked on loading",
		func(settings, words string) {
			_, problems := executor.Parse(skillWith("executor: {mcp: {" + settings + "}}"))
			Expect(problems.Err()).To(MatchError(ContainSubstring("manifest.yaml:3: " + words)))
		},
		Entry(nil, "server: shop", "mcp needs a server and a tool"),
		Entry(nil, "server: {}, tool: add", "an MCP server needs either a command or a url"),
		Entry(nil, "server: {command: [x], url: 'http://127.0.0.1'}, tool: add", "an MCP server needs either a command or a url"),
		Entry(nil, "server: {url: 'ftp://127.0.0.1'}, tool: add", `url "ftp://127.0.0.1" must start with http`),
		Entry(nil, "server: {url: 'http://127.0.0.1/${input.x}'}, tool: add", "an MCP server is shared by all calls"),
		Entry(nil, "server: {url: 'http://127.0.0.1', read: [x]}, tool: add", "read is for a server with a command"),
		Entry(nil, "server: {command: [x], headers: {A: b}}, tool: add", "headers is for a server with a url"),
		Entry(nil, "server: {command: [x], prefix: a}, tool: add", `unknown key "prefix"`),
	)
})
