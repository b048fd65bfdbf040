package executor_test

import (
	"fmt"
	"io"
	"net/http"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/skilldrill/skilldrill/skills"
)

var _ = Describe("listing an MCP server", func() {
	page := func(tools string) func(http.ResponseWriter, *http.Request, string) {
		return func(w http.ResponseWriter, r *http.Request, id string) {
			replying(`"result":{"tools":[`+tools+`],"nextCursor":"`+id+`"}`)(w, r, id)
		}
	}
	DescribeTable("comes to an end",
		func(ctx SpecContext, instead func(http.ResponseWriter, *http.Request, string), words string) {
			server, _ := tampered("tools/list", instead)
			Expect(server.MCP.List(ctx, server.Environment)).To(MatchError(ContainSubstring(words)))
		},
		Entry("on endless pages", page(""), "over 1000 pages"),
		Entry("on endless bytes", page(fmt.Sprintf(`{"name":"big","description":%q}`, strings.Repeat("x", 3<<20))), "over 16 MiB"),
		Entry("on a page that leads to itself", replying(`"result":{"tools":[],"nextCursor":"same"}`), "already sent"),
		Entry("on what is no list", replying(`"result":{"tools":7}`), "no list of tools"),
	)

	DescribeTable("asks for the page after an empty cursor",
		func(ctx SpecContext, next string, names ...string) {
			const first = `"result":{"ttlMs":60000,"tools":[{"name":"a"}],"nextCursor":""}`
			server, _ := tampered("tools/list", func(w http.ResponseWriter, r *http.Request, id string) {
				if body, _ := io.ReadAll(r.Body); strings.Contains(string(body), `"cursor":""`) {
					replying(next)(w, r, id)
				} else {
					replying(first)(w, r, id)
				}
			})
			Expect(server.MCP.List(ctx, server.Environment)).To(Succeed())
			catalogue := &skills.Catalogue{}
			Expect(server.MCP.AddTools(catalogue)).To(Succeed())
			Expect(catalogue.Skills).To(HaveLen(len(names)))
			for _, name := range names {
				Expect(catalogue.Skills).To(ContainElement(HaveField("Name", name)))
			}
		},
		Entry("and takes it", `"result":{"tools":[{"name":"b"}]}`, "a", "b"),
		Entry("and stops if the server starts again", `"result":{"tools":[{"name":"a"}],"nextCursor":""}`, "a"),
		Entry("and stops if the server refuses", `"error":{"code":-32602,"message":"bad cursor"}`, "a"),
	)

	It("gives up on a server that does not answer", func(ctx SpecContext) {
		silent := serve(func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() })
		server := shopWith("url: %q, start_timeout_seconds: 0.05", silent.URL)
		Expect(server.MCP.List(ctx, server.Environment)).To(MatchError(ContainSubstring("did not start in 50ms")))
	})

	listed := func(ctx SpecContext, server shop) *skills.Catalogue {
		GinkgoHelper()
		catalogue := &skills.Catalogue{}
		Expect(server.MCP.List(ctx, server.Environment)).To(Succeed())
		Expect(server.MCP.AddTools(catalogue)).To(Succeed())
		return catalogue
	}

	It("keeps a tool whose schema cannot be enforced, but not for executing", func(ctx SpecContext) {
		server, _ := tampered("tools/list", replying(`"result":{"tools":[{"name":"mail","inputSchema":{"properties":{"to":{"pattern":"(?!x)"}}}}]}`))
		_, problems := skills.NewContract(listed(ctx, server).Find("mail"))
		Expect(problems.Err()).To(MatchError(ContainSubstring("mail can be routed to but not executed")))
	})

	DescribeTable("gives a tool that hints that it only reads",
		func(ctx SpecContext, settings string, scope skills.Scope, policy skills.RetryPolicy) {
			_, web := tampered("never", nil)
			manifest := listed(ctx, shopWith("url: %q, %s", web.URL, settings)).Find("add").Manifest
			Expect(manifest).To(And(HaveField("Scope", scope), HaveField("Runtime.RetryPolicy", policy)))
		},
		Entry("no scope by default", "", skills.Scope(""), skills.NoAutoRetry),
		Entry("the server's scope", "scope: write", skills.ScopeWrite, skills.NoAutoRetry),
		Entry("a trusted hint before that", "scope: write, trust_hints: true", skills.ScopeReadOnly, skills.SafeRetry),
		Entry("an override before all", "trust_hints: true, overrides: {add: {scope: write, retry_policy: no_auto_retry}}", skills.ScopeWrite, skills.NoAutoRetry),
	)
})
