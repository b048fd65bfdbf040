package services_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/gbytes"
	"github.com/tidwall/gjson"
	"golang.org/x/net/websocket"
)

type object = map[string]any

// bidi is a WebDriver BiDi session, which Firefox serves by itself. It takes one command at a time.
type bidi struct {
	socket   *websocket.Conn
	commands int
	consoles map[string]func(string) // by tab
}

// firefox is the running browser, once a spec has needed it.
var firefox *bidi

func startFirefox(program string) *bidi {
	const origin = "http://localhost"
	home, err := os.MkdirTemp("", "firefox")
	Expect(err).NotTo(HaveOccurred())
	// BiDi cannot switch the colour scheme here, so Firefox shows the dark one and Chromium the light one.
	project(home).write("user.js", `user_pref("layout.css.prefers-color-scheme.content-override", 0);`)
	output := gbytes.NewBuffer()
	command := exec.Command(program, "--headless", "--no-remote", "--profile", home,
		"--remote-debugging-port", "0", "--remote-allow-origins", origin)
	command.Env = []string{"HOME=" + home, "PATH=" + os.Getenv("PATH")}
	command.Stderr, command.WaitDelay = output, time.Second
	Expect(command.Start()).To(Succeed())
	stopBrowsers = append(stopBrowsers, func() { _, _, _ = command.Process.Kill(), command.Wait(), os.RemoveAll(home) })
	Eventually(output, "2m").Should(gbytes.Say(`BiDi listening on ws://\S+\n`))
	socket, err := websocket.Dial(string(regexp.MustCompile(`ws://\S+`).Find(output.Contents()))+"/session", "", origin)
	Expect(err).NotTo(HaveOccurred())
	b := &bidi{socket: socket, consoles: map[string]func(string){}}
	Expect(b.call("session.new", object{"capabilities": object{}})).Error().NotTo(HaveOccurred())
	Expect(b.call("session.subscribe", object{"events": []string{"log.entryAdded"}})).Error().NotTo(HaveOccurred())
	// BiDi has no log entry for what a page's policy blocked.
	const logBlocked = `() => addEventListener("securitypolicyviolation",
		e => console.error("blocked by", e.violatedDirective))`
	Expect(b.call("script.addPreloadScript", object{"functionDeclaration": logBlocked})).Error().NotTo(HaveOccurred())
	return b
}

// call returns a command's result, and passes on the log entries that arrive before it.
func (b *bidi) call(method string, params object) (gjson.Result, error) {
	b.commands++
	err := errors.Join(b.socket.SetDeadline(time.Now().Add(2*time.Minute)),
		websocket.JSON.Send(b.socket, object{"id": b.commands, "method": method, "params": params}))
	for err == nil {
		var text string
		err = websocket.Message.Receive(b.socket, &text)
		message := gjson.Parse(text)
		switch console := b.consoles[message.Get("params.source.context").Str]; {
		case console != nil:
			console(message.Get("params.text").Str)
		case message.Get("id").Int() != int64(b.commands):
		case message.Get("type").Str == "success":
			return message.Get("result"), nil
		default:
			err = errors.New(message.Get("message").Str)
		}
	}
	return gjson.Result{}, fmt.Errorf("%s: %w", method, err)
}

// firefoxTab is the id of a browsing context.
type firefoxTab string

func openFirefox(console func(string)) driver {
	if program := addressOf("SKILLDRILL_TEST_FIREFOX"); firefox == nil {
		firefox = startFirefox(program)
	}
	created, err := firefox.call("browsingContext.create", object{"type": "tab"})
	Expect(err).NotTo(HaveOccurred())
	t := firefoxTab(created.Get("context").Str)
	firefox.consoles[string(t)] = console
	DeferCleanup(t.do, "browsingContext.close", object{})
	return t
}

func (t firefoxTab) do(method string, params object) error {
	params["context"] = t
	_, err := firefox.call(method, params)
	return err
}

func (t firefoxTab) navigate(url string) error {
	return errors.Join(t.do("browsingContext.activate", object{}),
		t.do("browsingContext.navigate", object{"url": url, "wait": "complete"}))
}

func (t firefoxTab) evaluate(expression string) (value any, err error) {
	reply, err := firefox.call("script.evaluate", object{
		"expression": "JSON.stringify((" + expression + "))", "target": object{"context": t}, "awaitPromise": false,
	})
	if err != nil {
		return nil, err
	}
	if thrown := reply.Get("exceptionDetails.text"); thrown.Exists() {
		return nil, errors.New(thrown.Str)
	}
	err = json.Unmarshal([]byte(reply.Get("result.value").Str), &value)
	return value, err
}

func (t firefoxTab) perform(device string, actions ...object) error {
	return t.do("input.performActions", object{"actions": []object{{"type": device, "id": device, "actions": actions}}})
}

// clickAt brings the tab to the front, as a user must. A page that is hidden does not reload itself.
func (t firefoxTab) clickAt(x, y float64) error {
	return errors.Join(t.do("browsingContext.activate", object{}),
		t.perform("pointer", object{"type": "pointerMove", "x": x, "y": y},
			object{"type": "pointerDown", "button": 0}, object{"type": "pointerUp", "button": 0}))
}

func (t firefoxTab) press(keys string) error {
	var actions []object
	for _, key := range strings.NewReplacer(enterKey, "\ue006", tabKey, "\ue004").Replace(keys) { // WebDriver's codes
		actions = append(actions,
			object{"type": "keyDown", "value": string(key)}, object{"type": "keyUp", "value": string(key)})
	}
	return t.perform("key", actions...)
}

func (t firefoxTab) resize(width, height int) error {
	return t.do("browsingContext.setViewport", object{"viewport": object{"width": width, "height": height}})
}

func (firefoxTab) prefersDark() bool { return true }
