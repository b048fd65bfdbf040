package services_test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/tidwall/gjson"
)

// twoModels is a run of a model that answers and of one that never does, against a baseline in which both did.
// The first now errs once on "shaky", misses "wobbly" once and "broken" always, and gets an argument wrong.
func twoModels() project {
	var mu sync.Mutex
	asked, healthy := map[string]int{}, true
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		model, request := gjson.GetBytes(body, "model").Str, gjson.GetBytes(body, "messages.@reverse.0.content").Str
		mu.Lock()
		defer mu.Unlock()
		skill, first := "refund", asked[model+request] == 0
		asked[model+request]++
		switch {
		case healthy:
		case model == "dead", request == "shaky" && first:
			http.Error(w, "no room", http.StatusBadRequest)
			return
		case request == "broken", request == "wobbly" && first:
			skill = "track"
		}
		w.Header().Set("Content-Type", "application/json")
		fmt.Fprintf(w, `{"choices": [{"message": {"role": "assistant", "tool_calls": [
			{"id": "1", "type": "function", "function": {"name": %q, "arguments": "{\"order\": 1}"}}]}}]}`, skill)
	}))
	DeferCleanup(server.Close)
	p := emptyProject()
	p.write("skills.yaml", `skills: [{name: track, description: Tracks.},
  {name: refund, description: Pays back., input_schema: {type: object, properties: {order: {type: integer}}}}]`)
	cases := "cases:\n"
	for _, request := range []string{"shaky", "wobbly", "broken", "the Café’s “crème”"} {
		cases += "- {expect: refund, input: " + request + "}\n"
	}
	flags := strings.Fields("run --skills skills.yaml --cases cases.yaml --model openai:sound --model openai:dead")
	flags = append(flags, "--repeat", "3", "--base-url", server.URL)
	p.write("cases.yaml", cases)
	p.finish(0, append(flags, "--save-baseline", "baseline.json")...)
	mu.Lock()
	asked, healthy = map[string]int{}, false
	mu.Unlock()
	p.write("cases.yaml", cases+"- {expect: refund, input: order 7, arguments: {order: 7}}")
	p.finish(1, append(flags, "--baseline", "baseline.json")...)
	return p
}

var _ = inEachBrowser("the report of two models, of which one errs,", func(b browser) {
	const sound = `a[data-model="openai:sound"]`
	var t *tab
	BeforeAll(func() {
		t = b.newTab()
		t.openReport(twoModels())
	})
	AfterEach(func() { Expect(t.complaints()).To(BeEmpty()) })

	It("finds the case that passed despite an error, with the answer that it gave", func() {
		t.click("#models " + sound)
		t.text("#count").Should(Equal("1 of 5"))
		t.text("#list").
			Should(MatchRegexp(`(?s)^PASS.*ERROR got refund \(2 of 3 correct\): 1 of 3 trials gave no answer: .*no room`))
	})

	It("shows wrong arguments beside a skill's recall", func() {
		t.text("#skills table").Should(MatchRegexp(`(?s)Arguments.*refund.*0\.0% 0/3`))
	})

	It("opens as many cases as each link counts", func() {
		t.click("#baseline " + sound + "[data-worse]")
		t.text("#count").Should(Equal("2 of 5"))
		t.click("#baseline " + sound + "[data-show=lost]")
		t.text("#count").Should(Equal("1 of 5"))
		t.text("#baseline").Should(And(ContainSubstring("2 WORSE"), ContainSubstring("1 lost")))
	})

	It("shows under one model's link nothing of the other", func() {
		t.click(`#skills a[data-model="openai:dead"][data-skill=refund]`)
		t.click(".case summary")
		t.text("#scope").Should(HavePrefix("openai:dead · refund"))
		t.text("#list").Should(And(ContainSubstring("trial 3"), Not(MatchRegexp("FAIL|openai:sound"))))
	})

	It("searches every case, whatever a link had set, and ignores accents and curly quotes", func() {
		t.click("#baseline " + sound + "[data-show=lost]")
		t.fill("#search", `cafe's "creme"`)
		t.text("#list").Should(ContainSubstring("the Café’s “crème”"))
		t.text("#count").Should(Equal("1 of 5"))
	})
}, Ordered, ContinueOnFailure)
