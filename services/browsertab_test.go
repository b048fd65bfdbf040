package services_test

import (
	"os/exec"
	"path/filepath"
	"slices"
	"sync"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/gbytes"
	"github.com/onsi/gomega/gexec"
)

const enterKey, tabKey = "\r", "\t"

// driver is what each browser does in its own way, to one tab.
type driver interface {
	navigate(url string) error
	evaluate(expression string) (any, error)
	clickAt(x, y float64) error
	press(keys string) error
	resize(width, height int) error
	prefersDark() bool
}

// browser opens a tab that closes with the spec, and passes on what the tab writes to the console.
type browser func(console func(message string)) driver

// stopBrowsers run after the suite. Each browser starts once, since that takes longer than most specs.
var stopBrowsers []func()

// inEachBrowser describes the same specs for Chromium and for Firefox.
//
//nolint:unparam // as with Describe, the result lets it be called at the top level
func inEachBrowser(text string, specs func(browser), decorators ...any) bool {
	Describe("in Chromium, "+text, decorators, func() { specs(openChromium) })
	return Describe("in Firefox, "+text, decorators, func() { specs(openFirefox) })
}

// tab is a page as a user works it.
type tab struct {
	driver

	mu      sync.Mutex
	console []string
}

func (open browser) newTab() *tab {
	t := &tab{}
	t.driver = open(func(message string) {
		t.mu.Lock()
		defer t.mu.Unlock()
		t.console = append(t.console, message)
	})
	Expect(t.resize(1280, 800)).To(Succeed())
	return t
}

// complaints are script errors, and whatever the page's policy blocked.
func (t *tab) complaints() []string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return slices.Clone(t.console)
}

func (t *tab) visit(url string) {
	GinkgoHelper()
	Expect(t.navigate(url)).To(Succeed())
}

// click waits until the mouse can reach the first element that matches.
func (t *tab) click(selector string) {
	GinkgoHelper()
	var point []any
	Eventually(func() (any, error) {
		found, err := t.evaluate(`(target => {
			target.scrollIntoView({block: "center"});
			const box = target.getClientRects()[0];
			const point = [box.x + box.width / 2, box.y + box.height / 2].map(Math.floor);
			return document.readyState === "complete" && target.contains(document.elementFromPoint(...point)) && point;
		})(document.querySelector(` + quoted(selector) + `))`)
		point, _ = found.([]any)
		return found, err
	}, "20s", "20ms").Should(BeAssignableToTypeOf(point), selector)
	Expect(t.clickAt(point[0].(float64), point[1].(float64))).To(Succeed())
}

func (t *tab) fill(selector, keys string) {
	GinkgoHelper()
	const focus = `(field => (field.focus(), field === document.activeElement))`
	t.value(focus+`(document.querySelector(`+quoted(selector)+`))`).Should(BeTrue(), selector)
	Expect(t.press(keys)).To(Succeed())
}

// openReport waits for the case list too.
func (t *tab) openReport(p project) {
	GinkgoHelper()
	t.visit("file://" + filepath.ToSlash(filepath.Join(string(p), "out", "report.html")))
	t.text(".case").ShouldNot(BeEmpty())
}

func (t *tab) value(expression string) AsyncAssertion {
	return Eventually(func() (any, error) { return t.evaluate(expression) }, "20s", "20ms")
}

// text is what a reader sees in the first element that matches.
func (t *tab) text(selector string) AsyncAssertion {
	return t.value("document.querySelector(`" + selector + "`)?.innerText ?? ''")
}

// start runs a verb in the background, for no longer than the spec.
func (p project) start(env []string, args ...string) *gexec.Session {
	GinkgoHelper()
	path, err := binary()
	Expect(err).NotTo(HaveOccurred())
	command := exec.Command(path, args...)
	command.Dir, command.Env = string(p), env
	session, err := gexec.Start(command, GinkgoWriter, GinkgoWriter)
	Expect(err).NotTo(HaveOccurred())
	DeferCleanup(func() { session.Kill().Wait("30s") })
	return session
}

func (p project) finish(code int, args ...string) {
	GinkgoHelper()
	Eventually(p.start([]string{}, append(args, "--out", "out")...), "2m").Should(gexec.Exit(code))
}

// serve returns the address of the pages.
func (p project) serve(env ...string) string {
	GinkgoHelper()
	session := p.start(append([]string{}, env...), "serve", "--listen", "127.0.0.1:0")
	Eventually(session, "30s").Should(gbytes.Say(`http://.*\n`))
	line := session.Out.Contents()
	return string(line[:len(line)-1])
}
