package services_test

import (
	"crypto/rand"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

const markup = `</script></pre><img src=x onerror="document.title='ran'"><b id="planted">**bold**</b> =1+1 ::error::x`

func quoted(text string) string {
	encoded, err := json.Marshal(text)
	Expect(err).NotTo(HaveOccurred())
	return string(encoded)
}

func emptyProject() project { return project(GinkgoT().TempDir()) }

// regressed is the quickstart example after two runs, the second with a description made vague.
func regressed() project {
	p := emptyProject()
	Expect(os.CopyFS(string(p), os.DirFS("../examples/quickstart"))).To(Succeed())
	Expect(os.RemoveAll(filepath.Join(string(p), ".skilldrill"))).To(Succeed())
	p.finish(0, "run")
	p.write("skills/write-sql/SKILL.md", "---\nname: write-sql\ndescription: Assists somehow.\n---\n")
	p.finish(1, "run")
	return p
}

// drilled has a write that is retried though its backend ignores idempotency keys.
func drilled() project {
	p := emptyProject()
	for _, dir := range []string{"skills/place_order", "workflows"} {
		Expect(os.MkdirAll(filepath.Join(string(p), dir), 0o755)).To(Succeed())
	}
	p.write("skills/place_order/manifest.yaml", `name: place_order
version: 1.2.0
description: Places an order.
input_schema: {type: object}
output_schema: {type: object}
side_effects: [an order]
auth: {scope: write}
runtime: {timeout_seconds: 5, retry_policy: safe_retry, max_retries: 1}
executor: {http: {url: "http://127.0.0.1:1/orders"}}
`)
	p.write("workflows/restock.yaml", "name: restock\nsteps: [{id: order, skill: place_order, inputs: {item: bolts}}]\n")
	p.finish(1, "drill", "--fault", "lost_reply", "--fault", "rate_limit")
	return p
}

// talker is a model that calls nothing.
func talker(says func() string) string {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		fmt.Fprintf(w, `{"id":%q,"model":"talker-1","choices":[{"finish_reason":"stop","message":{"role":"assistant","content":%s}}]}`, rand.Text(), quoted(says()))
	}))
	DeferCleanup(server.Close)
	return server.URL
}

// largeReport is made once for both browsers.
var largeReport = sync.OnceValue(func() string {
	p := emptyProject()
	var skills, cases strings.Builder
	for i := range 400 {
		fmt.Fprintf(&skills, "- {name: skill-%d, description: Topic %[1]d.}\n", i)
	}
	for i := range 9_999 {
		fmt.Fprintf(&cases, `{"id": "case-%d.", "input": "about %s", "expect": "skill-%d"}`+"\n", i, rand.Text(), i%400)
	}
	fmt.Fprintf(&cases, `{"input": "%s zeppelin", "expect": "skill-0"}`, strings.Repeat("a long request ", 2000))
	p.write("skills.yaml", "skills:\n"+skills.String())
	p.write("cases.jsonl", cases.String())
	noise := func() (text string) { // which cannot be compressed
		for range 30 {
			text += rand.Text()
		}
		return text
	}
	p.finish(1, "run", "--skills", "skills.yaml", "--cases", "cases.jsonl",
		"--model", "openai:talker", "--base-url", talker(noise))
	return p.read("out/report.html")
})

var _ = inEachBrowser("the pages:", func(b browser) {
	var t *tab
	BeforeEach(func() { t = b.newTab() })

	Describe("the HTML report", func() {
		AfterEach(func() {
			if t != nil {
				Expect(t.complaints()).To(BeEmpty())
			}
		})

		It("opens on the verdict, why and the failing cases, and leads to each case", func() {
			t.openReport(regressed())
			t.text("h1").Should(HavePrefix("FAIL"))
			t.text("#why").Should(ContainSubstring("write-sql"))
			t.value(`document.querySelector("#failing a").getBoundingClientRect().bottom < innerHeight`).Should(BeTrue())
			t.text("#baseline ins").Should(ContainSubstring("Assists somehow."))
			t.text("#trend h2").Should(ContainSubstring("over 2 whole runs"))
			t.value(`performance.getEntriesByType("resource").length`).Should(BeZero())

			t.click("#failing a")
			t.text("#count").Should(Equal("1 of 160"))
			t.text(".case[open] .request").ShouldNot(BeEmpty())
			t.text(".case[open] .candidates").Should(MatchRegexp(`\d\.\d{3}`))

			By("showing as many cases for each confusion as it counts")
			t.value(`[...document.querySelectorAll("#confusion .count a")].map(link => (link.click(), link.textContent + " of 160" === document.querySelector("#count").textContent))`).
				Should(And(Not(BeEmpty()), HaveEach(true)))
		})

		It("works by keyboard, in the system's colours and on a phone", func() {
			t.openReport(regressed())
			Expect(t.press("/none-delete-files")).To(Succeed())
			t.text("#count").Should(Equal("1 of 160"))
			Expect(t.press(tabKey + tabKey + enterKey)).To(Succeed())
			t.text(".case[open] .source").Should(ContainSubstring("golden/no-skill.yaml:"))

			background := map[bool]string{false: "rgb(245, 246, 248)", true: "rgb(15, 18, 23)"}[t.prefersDark()]
			t.value("getComputedStyle(document.body).backgroundColor").Should(Equal(background))
			Expect(t.resize(360, 740)).To(Succeed())
			t.value("document.documentElement.scrollWidth").Should(BeNumerically("<=", 360))
		})

		It("keeps markup and control characters in requests, descriptions and replies as text", func() {
			p, hostile := emptyProject(), markup+"\x1b[31m\u202e"
			flags := []string{"run", "--skills", "skills.yaml", "--cases", "cases.yaml", "--model", "builtin", "--model", "openai:talker", "--base-url", talker(func() string { return hostile })}
			p.write("skills.yaml", "skills: [{name: refunds, description: Returns money.}]")
			p.write("cases.yaml", "cases: [{expect: refunds, tags: ["+quoted(markup)+"], input: "+quoted(hostile)+"}]")
			p.finish(0, append(flags, "--save-baseline", "baseline.json", "--accept")...)
			p.write("skills.yaml", "skills: [{name: refunds, description: "+quoted(hostile)+"}]")
			p.finish(1, append(flags, "--baseline", "baseline.json", "--min-accuracy", "1")...)

			t.openReport(p)
			t.click(".case summary")
			for _, place := range []string{"#failing a", "#baseline ins", ".request", ".trial pre"} {
				t.text(place).Should(ContainSubstring(markup+"\ufffd[31m\ufffd"), place)
			}
			t.text(".case").Should(And(ContainSubstring("Raw reply"), ContainSubstring(`"finish_reason"`)))
			t.value(`document.querySelectorAll("img, #planted").length`).Should(BeZero())
			t.value(`document.querySelectorAll(".models tbody").length`).Should(BeNumerically("==", 2))
			t.value("document.title").Should(HavePrefix("FAIL"))
		})

		It("leads from a cell of the drill matrix to its timeline and ledger", func() {
			t.openReport(drilled())
			t.click("#drills a.bad")
			t.text(".case[open]").Should(And(ContainSubstring("lost_reply"), ContainSubstring("2 attempts"), ContainSubstring("1 doubled")))
			t.value(`document.querySelector(".case[open] .lane rect.broke").getBoundingClientRect().width`).Should(BeNumerically(">", 0))
		})

		It("holds 10,000 cases of 400 skills, with long replies, in less than 5 MB", func() {
			p := emptyProject()
			Expect(os.Mkdir(filepath.Join(string(p), "out"), 0o755)).To(Succeed())
			p.write("out/report.html", largeReport())
			Expect(len(p.read("out/report.html"))).To(BeNumerically("<", 5_000_000))

			t.openReport(p)
			t.text("#count").Should(Equal("10000 of 10000"))
			t.text("#cases").Should(ContainSubstring("cut or left out"))
			t.value(`document.querySelectorAll("#confusion .matrix tbody tr").length`).Should(BeNumerically("==", 10))
			t.fill("#search", "case-9876.")
			t.text("#count").Should(Equal("1 of 10000"))
			t.value(`document.querySelector("#search").value = ""`).Should(BeEmpty())
			t.fill("#search", "zeppelin")
			t.text("#list").Should(ContainSubstring("a long request"))
			t.fill("#skills input", "skill-399")
			t.text("#skills tbody tr:not([hidden])").Should(HavePrefix("skill-399"))
		})
	})

	Describe("skilldrill serve", func() {
		It("leads from the list of runs to a run's report", func() {
			t.visit(regressed().serve())
			t.text("#runs").Should(MatchRegexp(`(?s)FAIL.*PASS`))
			t.click("#runs tbody a")
			t.text("#count").Should(Equal("160 of 160"))
			t.text("h1").Should(HavePrefix("FAIL"))
			Expect(t.complaints()).To(BeEmpty())
		})

		It("asks for the token, and then leads from the task figures to a timeline", func() {
			token := rand.Text()
			address := drilled().serve("SKILLDRILL_TOKEN=" + token)
			t.visit(address + "/tasks/drills")
			t.fill("[name=token]", "wrong"+enterKey)
			t.text("[role=alert]").Should(ContainSubstring("not this server's token"))
			t.fill("[name=token]", token+enterKey)
			t.text("#calls").Should(ContainSubstring("place_order 1.2.0"))
			t.value("location.href + document.cookie").Should(Equal(address + "/tasks/drills"))
			t.text("#causes").Should(ContainSubstring("connection lost"))
			t.click("#causes tbody a")
			t.text(".timeline").Should(ContainSubstring("order"))
			t.click(".site button")
			t.text("h1").Should(Equal("Sign in to skilldrill"))
		})
	})
})
