package stub_test

import (
	"net/http"
	"os"
	"path/filepath"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/skilldrill/skilldrill/engine/executor"
	"github.com/skilldrill/skilldrill/faults/stub"
)

const shop = `routes:
  - skill: summary
    replies:
      - match: {filter: {channel: app}}
        json: {count: "${body.days * 2}"}
      - match: {page: 2}
        json: "${path}?${query.page}"
      - when: has(body.days) && body.days > 90
        status: 429
        headers: {Retry-After: 3}
      - match: {broken: true}
        json: "${body.missing}"
  - {skill: summary, method: post, path: /totals, replies: [{json: totals}]}
  - {method: GET, path: /v1/health, replies: [{json: up}]}
model:
  - {contains: 日报, text: 销售良好}
`

func file(text string) string {
	GinkgoHelper()
	path := filepath.Join(GinkgoT().TempDir(), "stubs.yaml")
	Expect(os.WriteFile(path, []byte(text), 0o600)).To(Succeed())
	return path
}

func load(text string) *stub.Stubs {
	GinkgoHelper()
	stubs, err := stub.Load(file(text))
	Expect(err).NotTo(HaveOccurred())
	return stubs
}

var _ = Describe("stub files", func() {
	It("say which skills they serve, and where", func() {
		stubs := load(shop)
		Expect([]bool{stubs.Serves("summary"), stubs.Serves("other"), stubs.Serves(""), stubs.HasModel()}).To(Equal([]bool{true, false, false, true}))
		Expect(stubs.Skills()).To(And(HaveLen(1), HaveKeyWithValue("summary", HaveField("Line", 2))))
	})

	It("are found in a folder, and read once", func() {
		path := file(shop)
		Expect(stub.Load(filepath.Dir(path), path)).To(HaveField("HasModel()", true))
	})

	It("have a hash that changes only with the skill's own routes", func() {
		before, edited := load(shop), load("# a note\n"+strings.Replace(shop, "销售良好", "other", 1))
		Expect(edited.Hash("summary")).To(Equal(before.Hash("summary")))
		Expect(edited.Hash("")).NotTo(Equal(before.Hash("")))
		Expect(load(strings.Replace(shop, "429", "503", 1)).Hash("summary")).NotTo(Equal(before.Hash("summary")))
		Expect(before.Hash("other")).To(BeEmpty())
	})

	DescribeTable("are refused, on the line, for",
		func(text, words string) {
			_, err := stub.Load(file(text))
			Expect(err).To(ConsistOf(And(HaveField("At.Line", 2), HaveField("Message", ContainSubstring(words)))))
		},
		Entry("a misspelt key", "routes:\n- {skill: a, replys: []}", "replies"),
		Entry("a route that nothing can reach", "routes:\n- {replies: [{}]}", "needs a skill"),
		Entry("a path with no method", "routes:\n- {path: /a, replies: [{}]}", "a method and a path"),
		Entry("an unknown method", "routes:\n- {method: PSOT, path: /a, replies: [{}]}", "POST"),
		Entry("a query in the path", "routes:\n- {method: GET, path: '/a?b', replies: [{}]}", "no query"),
		Entry("a route with no replies", "routes:\n- {skill: a}", "no replies"),
		Entry("a route given twice", "routes: [{skill: a, replies: [{}]},\n  {skill: a, replies: [{}]}]", "already declared"),
		Entry("an impossible status", "routes:\n- {skill: a, replies: [{status: 20}]}", "200 to 599"),
		Entry("a match that is no map", "routes:\n- {skill: a, replies: [{match: x}]}", "must be a map"),
		Entry("an unknown name in a condition", "routes:\n- {skill: a, replies: [{when: input.x}]}", "input"),
		Entry("an unknown name in a template", "routes:\n- {skill: a, replies: [{json: '${input.x}'}]}", "input"),
		Entry("a model's reply with no text", "model:\n- {contains: a}", "needs text"),
		Entry("an unknown policy for keys", "routes:\n- {skill: a, idempotency_key: yes, replies: [{}]}", "honoured, ignored"),
		Entry("an unknown fault", "faults:\n- timout", "timeout"),
	)
})

var _ = Describe("a stub server", func() {
	var server *stub.Server
	BeforeEach(func() {
		var err error
		server, err = load(shop).Start()
		Expect(err).NotTo(HaveOccurred())
		DeferCleanup(server.Close)
	})
	chat := func(prompt string) string { return `{"messages":[{"role":"user","content":"` + prompt + `"}]}` }

	DescribeTable("answers",
		func(skill, line, body string, status int, reply any, more ...OmegaMatcher) {
			method, uri, _ := strings.Cut(line, " ")
			request, err := http.NewRequest(method, server.URL.String()+uri, strings.NewReader(body))
			Expect(err).NotTo(HaveOccurred())
			request.Header.Set(executor.SkillHeader, skill)
			response, err := http.DefaultClient.Do(request)
			Expect(err).NotTo(HaveOccurred())
			defer response.Body.Close()
			Expect(response).To(And(HaveHTTPStatus(status), HaveHTTPBody(reply), And(more...)))
		},
		Entry("by a subset of the body", "summary", "POST /any", `{"days":100,"filter":{"channel":"app","x":1}}`, 200, `{"count":200}`),
		Entry("by the query", "summary", "GET /any?page=2", "", 200, `"/any?2"`),
		Entry("by a condition", "summary", "POST /any", `{"days":100}`, 429, "", HaveHTTPHeaderWithValue("Retry-After", "3")),
		Entry("by the skill's route for that path", "summary", "POST /totals", "", 200, `"totals"`),
		Entry("by method and path with no skill", "", "POST /totals", "", 200, `"totals"`),
		Entry("by method and path for a skill with no route", "other", "GET /v1/health", "", 200, `"up"`),
		Entry("404 for a missing route", "other", "POST /x", "", 404, ContainSubstring("skill other (POST /x)")),
		Entry("404 for a missing reply", "summary", "POST /any", "{}", 404, ContainSubstring("stubs.yaml:2")),
		Entry("422 for a template that does not fit", "summary", "POST /any", `{"broken":true}`, 422, ContainSubstring("stubs.yaml:11")),
		Entry("as a model", "", "POST /v1/chat/completions", chat("写日报"), 200, ContainSubstring("销售良好")),
		Entry("404 for an unknown prompt", "", "POST /v1/chat/completions", chat("hello"), 404, ContainSubstring("under model")),
	)

	It("listens on loopback", func() {
		Expect(server.URL.Hostname()).To(Equal("127.0.0.1"))
	})
})
