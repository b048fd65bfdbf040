package services_test

import (
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

var _ = inEachBrowser("a stored task", func(b browser) {
	var (
		t        *tab
		address  string
		received chan string
		reply    func() // lets the backend answer
	)
	BeforeEach(func() {
		t, received = b.newTab(), make(chan string, 10)
		replying := make(chan struct{})
		reply = sync.OnceFunc(func() { close(replying) })
		backend := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			body, _ := io.ReadAll(r.Body)
			received <- string(body)
			<-replying
			w.Header().Set("Content-Type", "application/json")
			_, _ = io.WriteString(w, "{}")
		}))
		DeferCleanup(func() { reply(); backend.Close() })
		p := emptyProject()
		Expect(os.MkdirAll(filepath.Join(string(p), "skills/deploy"), 0o755)).To(Succeed())
		p.write("skills/deploy/manifest.yaml", "{name: deploy, description: Deploys., auth: {scope: production}, side_effects: [a release], executor: {http: {url: '"+backend.URL+"'}}}")
		address = p.serve()
		response, err := http.Post(address+"/api/v1/tasks?wait=30s", "application/json", strings.NewReader(`{"id": "d1", "workflow": "deploy", "input": {"what": `+quoted(markup)+`}}`))
		Expect(err).NotTo(HaveOccurred())
		defer response.Body.Close()
		Expect(response).To(HaveHTTPStatus(http.StatusAccepted))
		t.visit(address + "/tasks")
		t.click("#waiting tbody a")
		t.text("#ticket").Should(And(ContainSubstring("a release"), ContainSubstring("</script></pre><img src=x")))
	})

	It("is approved by the button alone, and is followed to its end", func() {
		t.fill("#ticket [name=by]", "Ada"+enterKey)
		t.fill("#ticket [name=note]", markup+enterKey)
		t.text("h1").Should(HavePrefix("HUMAN APPROVAL"))
		Expect(received).To(BeEmpty())
		t.click("button[value=approve]")
		Eventually(received, "30s").Should(Receive(MatchJSON(`{"what": ` + quoted(markup) + `}`)))
		t.text("h1").Should(HavePrefix("WAITING SKILL"))
		reply()
		t.text("h1").Should(HavePrefix("DONE"))
		t.text("#audit").Should(And(MatchRegexp(`Ada\s+approve`), ContainSubstring(markup)))
		t.value(`document.querySelectorAll("img, #planted, form").length`).Should(BeZero())
		Expect(received).To(BeEmpty())
		Expect(t.complaints()).To(BeEmpty())
	})

	It("is cancelled from a phone", func() {
		Expect(t.resize(360, 740)).To(Succeed())
		t.value("document.documentElement.scrollWidth").Should(BeNumerically("<=", 360))
		t.click("#cancel summary")
		t.fill("#cancel [name=by]", "Ada")
		t.click("#cancel button.bad")
		t.text("h1").Should(HavePrefix("CANCELLED"))
		t.text("#audit").Should(ContainSubstring("Ada"))
		Expect(received).To(BeEmpty())
	})
})
