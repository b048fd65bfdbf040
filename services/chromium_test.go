package services_test

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/chromedp/chromedp"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/gbytes"
	"github.com/onsi/gomega/gexec"
)

// tab is a page in a Chromium of its own, which ends with the spec.
type tab struct {
	ctx context.Context

	mu      sync.Mutex
	console []string
}

func newTab() *tab {
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(addressOf("SKILLDRILL_TEST_CHROMIUM")), chromedp.WindowSize(1280, 900))
	for _, flag := range []string{"disable-gpu", "disable-quic", "no-first-run", "disable-background-networking", "disable-component-update", "disable-sync"} {
		options = append(options, chromedp.Flag(flag, true))
	}
	options = append(options, chromedp.Flag("no-sandbox", os.Geteuid() == 0)) // it does not start as root otherwise
	limited, stop := context.WithTimeout(context.Background(), 3*time.Minute)
	allocator, release := chromedp.NewExecAllocator(limited, options...)
	ctx, closeTab := chromedp.NewContext(allocator)
	DeferCleanup(func() { closeTab(); release(); stop() })
	t := &tab{ctx: ctx}
	messages := chromedp.Console(ctx)
	go func() {
		for message, err := range messages {
			if err != nil {
				return
			}
			t.mu.Lock()
			t.console = append(t.console, message.Text)
			t.mu.Unlock()
		}
	}()
	return t
}

// complaints are script errors, and whatever the page's policy blocked.
func (t *tab) complaints() []string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return slices.Clone(t.console)
}

func (t *tab) do(steps ...chromedp.Action[chromedp.Void]) {
	GinkgoHelper()
	Expect(chromedp.Do(t.ctx, steps...)).To(Succeed())
}

func (t *tab) click(selector string) {
	GinkgoHelper()
	t.do(chromedp.Click(chromedp.CSS(selector)))
}

// openReport waits for the case list too.
func (t *tab) openReport(p project) {
	GinkgoHelper()
	t.do(chromedp.Navigate("file://"+filepath.ToSlash(filepath.Join(string(p), "out", "report.html"))), chromedp.WaitReady(chromedp.CSS(".case")))
}

func (t *tab) value(expression string) AsyncAssertion {
	return Eventually(func() (any, error) { return chromedp.Run(t.ctx, chromedp.Evaluate[any](expression)) }, "20s", "50ms")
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
