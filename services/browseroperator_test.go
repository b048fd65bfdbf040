package services_test

import (
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

const operatorToken = "a token for these specs"

// submitTo returns the state in which a task comes to rest.
func submitTo(address, path, body string) string {
	GinkgoHelper()
	request, err := http.NewRequest(http.MethodPost, address+"/api/v1/tasks"+path+"?wait=60s", strings.NewReader(body))
	Expect(err).NotTo(HaveOccurred())
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("Authorization", "Bearer "+operatorToken)
	response, err := http.DefaultClient.Do(request)
	Expect(err).NotTo(HaveOccurred())
	defer response.Body.Close()
	var reply struct{ State, Error json.RawMessage }
	Expect(json.NewDecoder(response.Body).Decode(&reply)).To(Succeed())
	Expect(string(reply.Error)).To(BeEmpty())
	return strings.Trim(string(reply.State), `"`)
}

// One server and one sign-in last through an operator's day.
var _ = inEachBrowser("an operator", func(b browser) {
	var (
		t        *tab
		address  string
		mu       sync.Mutex
		received []string
		statuses = map[string]int{"/refused": 400, "/lost": 500}
	)
	calls := func(prefix string) []string {
		mu.Lock()
		defer mu.Unlock()
		return slices.DeleteFunc(slices.Clone(received), func(path string) bool { return !strings.HasPrefix(path, prefix) })
	}
	open := func(id, workflow, input, state string) {
		GinkgoHelper()
		Expect(submitTo(address, "", `{"id": "`+id+`", "workflow": "`+workflow+`", "input": `+input+`}`)).To(Equal(state))
		t.visit(address + "/tasks/stored/" + id)
	}
	signIn := func() {
		GinkgoHelper()
		t.fill("[name=token]", operatorToken)
		t.click("form.narrow button")
	}
	// pressTwice has a form reach the server once before the button is pressed, as the first of two clicks does.
	// The pages may not fetch, so the spec posts it.
	pressTwice := func(form, button string) {
		GinkgoHelper()
		found, err := t.evaluate(`(form => [form.action, new URLSearchParams(
			new FormData(form, form.querySelector("` + button + `"))).toString()])(document.querySelector("` + form + ` form"))`)
		Expect(err).NotTo(HaveOccurred())
		posted := found.([]any)
		request, _ := http.NewRequest(http.MethodPost, posted[0].(string), strings.NewReader(posted[1].(string)))
		request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
		request.Header.Set("Authorization", "Bearer "+operatorToken)
		Expect(http.DefaultClient.Do(request)).To(HaveHTTPStatus(http.StatusOK))
		t.click(form + " " + button)
	}
	BeforeAll(func() {
		t = b.newTab()
		backend := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if r.URL.Path == "/back-c" {
				time.Sleep(500 * time.Millisecond) // so that the page is drawn mid-task, and must reload itself
			}
			mu.Lock()
			defer mu.Unlock()
			received = append(received, r.URL.Path)
			w.Header().Set("Content-Type", "application/json")
			w.WriteHeader(max(statuses[r.URL.Path], http.StatusOK))
			_, _ = io.WriteString(w, `{"receipt": "r1"}`)
		}))
		DeferCleanup(backend.Close)
		p := emptyProject()
		p.write("skilldrill.yaml", "skills: [skills.yaml]\nworkflows: [nested.yaml, inner.yaml, ask.yaml, loop.yaml]")
		p.write("skills.yaml", strings.ReplaceAll(`skills:
- {name: look, description: Reads., auth: {scope: read_only}, executor: {http: {method: GET, url: URL}}}
- name: pay
  description: Pays.
  auth: {scope: write}
  side_effects: [a payment]
  input_schema: {type: object, properties: {to: {type: string}, pin: {type: string, sensitive: true}}}
  output_schema: {type: object, required: [receipt], properties: {receipt: {type: string}}}
  executor: {http: {url: URL}}
`, "URL", `"`+backend.URL+`/${input.to}"`))
		p.write("inner.yaml", `{name: inner, steps: [{id: sure, approval: Pay?}, {id: pay, skill: pay, inputs: {to: "${input.to}"}}]}`)
		p.write("nested.yaml", `{name: nested, steps: [{id: peek, skill: look, inputs: {to: refused}, on_failure: skip_and_notify},
  {id: all, skill: inner, inputs: {to: "${input.to}"}}]}`)
		p.write("ask.yaml", `{name: ask, steps: [{id: pay, skill: pay, inputs: {to: refused}, on_failure: escalate}]}`)
		p.write("loop.yaml", `name: loop
steps:
- {id: pay, for_each: "${input.all}", skill: pay, inputs: {to: "${item.to}"}, undo: {skill: pay, inputs: {to: "${item.back}"}}}
- {id: sure, approval: Keep them?, expires_seconds: 3600}
`)
		address = p.serve("SKILLDRILL_TOKEN="+operatorToken, "SKILLDRILL_TASK_KEY=a key for these specs alone")
		t.visit(address + "/tasks")
		signIn()
		t.text("h1").Should(Equal("Tasks"))
	})

	It("approves with a double click, and finds the step that ended the task, counted once", func() {
		Expect(submitTo(address, "", `{"id": "bad", "workflow": "nested", "input": {"to": "refused"}}`)).To(Equal("HUMAN_APPROVAL"))
		open("good", "nested", `{"to": "ada"}`, "HUMAN_APPROVAL")
		t.fill("#ticket [name=by]", "Ada")
		pressTwice("#ticket", "[value=approve]")
		t.text("h1").Should(HavePrefix("DONE"))
		t.text("main").ShouldNot(ContainSubstring("Nothing was changed"))
		Expect(calls("/ada")).To(HaveLen(1))
		t.visit(address + "/tasks/stored/bad")
		t.fill("#ticket [name=by]", "Ada")
		t.click("[value=approve]")
		t.text("h1").Should(HavePrefix("FAILED"))
		t.visit(address + "/tasks")
		t.text("#figures").Should(ContainSubstring("4 skill calls"))
		t.value(`[...document.querySelectorAll("#causes tbody tr")].map(row => row.innerText + row.querySelector("a").pathname)`).
			Should(ConsistOf(MatchRegexp(`look\s+2\s+0\s`), MatchRegexp(`(?s)pay\s+1\s+1\s.*/bad$`)))
	})

	It("sees a failed task's masked input, and retries it once", func() {
		open("failed", "pay", `{"to": "refused", "pin": "hush-4711"}`, "FAILED")
		t.text("#input").Should(And(ContainSubstring(`"to": "refused"`), ContainSubstring(`"pin": "***"`)))
		t.value("document.documentElement.outerHTML").ShouldNot(ContainSubstring("hush-4711"))
		before := len(calls("/refused"))
		t.fill("#retry [name=by]", "Ada")
		pressTwice("#retry", "[name=retry]")
		t.text("#audit").Should(MatchRegexp(`Ada\s+reopen`))
		t.text("h1").Should(HavePrefix("FAILED"))
		Expect(calls("/refused")).To(HaveLen(before + 1))
	})

	It("finds a write that Deny left in doubt, and is asked before Retry sends it again", func() {
		open("doubt", "pay", `{"to": "lost"}`, "HUMAN_APPROVAL")
		t.fill("#ticket [name=by]", "Ada")
		t.click("[value=deny]")
		t.text("h1").Should(HavePrefix("REJECTED"))
		t.visit(address + "/tasks")
		t.click("#doubts a")
		t.text("#tasks tbody").Should(And(ContainSubstring("write in doubt: pay"), Not(ContainSubstring("FAILED"))))
		t.click("#tasks tbody a")
		t.click("#retry summary")
		t.fill("#retry [name=by]", "Ada")
		t.click("[name=retry]")
		t.text("#ticket").Should(ContainSubstring("may or may not have happened"))
		Expect(calls("/lost")).To(HaveLen(1))
	})

	It("is told what a result needs, keeps a wrong one, and is audited as going on without", func() {
		open("escalated", "ask", "{}", "HUMAN_APPROVAL")
		t.text("#ticket").Should(ContainSubstring("It needs receipt (string)."))
		t.fill("#ticket [name=by]", "Ada")
		t.fill("[name=data]", `{"reciept": "r1"}`)
		t.click("[value=approve]")
		t.text("[role=alert]").Should(ContainSubstring("the result does not fit pay"))
		t.text("#ticket .problem").Should(ContainSubstring("400"))
		t.text("#audit").ShouldNot(ContainSubstring("Ada"))
		t.value(`document.querySelector("[name=data]").value`).Should(Equal(`{"reciept": "r1"}`))
		t.value(`document.querySelector("[name=data]").value = ""`).Should(BeEmpty())
		t.click("[value=approve]")
		t.text("#audit").Should(MatchRegexp(`Ada\s+go on without`))
	})

	It("has a loop's writes undone by Cancel, and settles an undo in doubt", func() {
		open("loop", "loop", `{"all": [{"to": "a", "back": "lost"}, {"to": "b", "back": "back-b"}]}`, "HUMAN_APPROVAL")
		t.text("main").Should(And(ContainSubstring("Expires"), ContainSubstring("pay[1]")))
		t.click("#cancel summary")
		t.fill("#cancel [name=by]", "Ada")
		t.click("#cancel button.bad")
		t.text("main").Should(And(ContainSubstring("It will then be CANCELLED"), ContainSubstring("may or may not have happened")))
		t.fill("#ticket [name=by]", "Ada")
		t.click("[value=happened]")
		t.text("h1").Should(HavePrefix("CANCELLED"))
		t.text("main").Should(MatchRegexp(`Undone: pay\[\d\], pay\[\d\]`))
		Expect(calls("/back-b")).To(HaveLen(1))
	})

	It("keeps a Deny that was given after the sign-in ended, and has it undo once it is sent again", func() {
		open("late", "loop", `{"all": [{"to": "c", "back": "back-c"}]}`, "HUMAN_APPROVAL")
		t.fill("#ticket [name=by]", "Ada")
		t.fill("#ticket [name=note]", "typed with care")
		By("signing out in another tab")
		elsewhere := b.newTab()
		elsewhere.visit(address)
		elsewhere.click(".site button")
		elsewhere.text("h1").Should(HavePrefix("Sign in"))
		t.click("[value=deny]")
		t.text("[role=alert]").Should(ContainSubstring("nothing was changed"))
		signIn()
		t.value(`document.querySelector("#ticket [name=note]")?.value ?? ""`).Should(Equal("typed with care"))
		Expect(calls("/back-c")).To(BeEmpty())
		t.click("[value=deny]")
		t.text("h1").Should(HavePrefix("REJECTED"))
		Expect(calls("/back-c")).To(HaveLen(1))
	})
}, Ordered, ContinueOnFailure)
