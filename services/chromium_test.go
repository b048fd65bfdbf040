package services_test

import (
	"context"
	"os"
	"time"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

// chromium is the running browser, once a spec has needed it.
var chromium context.Context

func startChromium(program string) context.Context {
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(program))
	for _, flag := range []string{
		"disable-gpu", "disable-quic", "no-first-run", "disable-background-networking",
		"disable-component-update", "disable-sync",
	} {
		options = append(options, chromedp.Flag(flag, true))
	}
	options = append(options, chromedp.Flag("no-sandbox", os.Geteuid() == 0)) // it does not start as root otherwise
	allocator, release := chromedp.NewExecAllocator(context.Background(), options...)
	ctx, stop := chromedp.NewContext(allocator)
	stopBrowsers = append(stopBrowsers, stop, release)
	Expect(chromedp.Do(ctx, chromedp.Navigate("about:blank"))).To(Succeed())
	return ctx
}

type chromiumTab struct{ ctx context.Context }

func openChromium(console func(string)) driver {
	if program := addressOf("SKILLDRILL_TEST_CHROMIUM"); chromium == nil {
		chromium = startChromium(program)
	}
	limited, stop := context.WithTimeout(chromium, 3*time.Minute)
	ctx, closeTab := chromedp.NewContext(limited)
	DeferCleanup(func() { closeTab(); stop() })
	messages := chromedp.Console(ctx)
	go func() {
		for message, err := range messages {
			if err != nil {
				return
			}
			console(message.Text)
		}
	}()
	return chromiumTab{ctx}
}

func (t chromiumTab) navigate(url string) error { return chromedp.Do(t.ctx, chromedp.Navigate(url)) }

func (t chromiumTab) evaluate(expression string) (any, error) {
	return chromedp.Run(t.ctx, chromedp.Evaluate[any](expression))
}

func (t chromiumTab) clickAt(x, y float64) error {
	return chromedp.Do(t.ctx, chromedp.MouseClickXY(x, y))
}

func (t chromiumTab) press(keys string) (err error) {
	for _, letter := range keys {
		if key := string(letter); key == enterKey || key == tabKey {
			err = chromedp.Do(t.ctx, chromedp.KeyEvent(key))
		} else { // KeyEvent would send the character apart from the key, and so type it whatever the page says
			_, err = chromedp.Call(t.ctx, input.DispatchKeyEvent,
				input.DispatchKeyEventParams{Type: "keyDown", Key: key, Text: key})
		}
		if err != nil {
			break
		}
	}
	return err
}

func (t chromiumTab) resize(width, height int) error {
	return chromedp.Do(t.ctx, chromedp.EmulateViewport(int64(width), int64(height)))
}

func (chromiumTab) prefersDark() bool { return false }
