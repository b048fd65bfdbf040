package own_test

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/skilldrill/skilldrill/engine/model"
	"github.com/skilldrill/skilldrill/engine/route"
	"github.com/skilldrill/skilldrill/engine/route/own"
)

const secret = "a-long-secret"

func TestMain(m *testing.M) {
	switch os.Getenv("PLAY") {
	case "lines":
		for lines := bufio.NewScanner(os.Stdin); lines.Scan(); {
			obey(lines.Bytes())
		}
	case "whole":
		request, _ := io.ReadAll(os.Stdin)
		obey(request)
	case "child":
		connection, _ := net.Dial("tcp", os.Args[1])
		_, _ = io.Copy(io.Discard, connection)
	default:
		m.Run()
	}
}

// obey does what the request's input says.
func obey(line []byte) {
	var request struct {
		ID    int
		Input string
	}
	_ = json.Unmarshal(line, &request)
	verb, rest, _ := strings.Cut(request.Input, " ")
	switch verb {
	case "say":
		fmt.Println(strings.ReplaceAll(rest, "ID", strconv.Itoa(request.ID)))
		return
	case "crash":
		fmt.Fprintln(os.Stderr, "bad key", secret)
		os.Exit(3)
	case "quit":
		os.Exit(0)
	case "flood":
		for {
			fmt.Print(strings.Repeat("x", 1<<16))
		}
	case "spawn", "hang":
		child := exec.Command(os.Args[0], rest)
		child.Env = []string{"PLAY=child"}
		if _ = child.Start(); verb == "hang" {
			time.Sleep(time.Hour)
		}
	}
	fmt.Printf(`{"id":%d,"skills":["a"],"served":"%d"}`+"\n", request.ID, os.Getpid())
	if verb == "last" {
		os.Exit(0)
	}
}

func TestOwn(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "own")
}

func command(keepAlive bool) *own.Command {
	program, err := os.Executable()
	Expect(err).NotTo(HaveOccurred())
	c := &own.Command{Words: []string{program}, Env: []string{"PLAY=whole", "GORACE=atexit_sleep_ms=0"}, Secrets: []string{secret}, KeepAlive: keepAlive}
	if keepAlive {
		c.Env[0] = "PLAY=lines"
	}
	DeferCleanup(c.Close)
	return c
}

func ask(router own.Router, input string) (own.Answer, error) {
	return router.Route(context.Background(), route.Request{Input: input})
}

var _ = DescribeTableSubtree("A command", func(keepAlive bool) {
	It("answers side by side", func() {
		c := command(keepAlive)
		var group sync.WaitGroup
		for i := range 8 {
			group.Go(func() {
				defer GinkgoRecover()
				Expect(ask(c, fmt.Sprintf(`say {"id":ID,"skills":["s%d"]}`, i))).To(HaveField("Skills", ConsistOf(fmt.Sprint("s", i))))
			})
		}
		group.Wait()
	})

	DescribeTable("fails, and then answers again, after",
		func(input, why string) {
			c := command(keepAlive)
			Expect(ask(c, input)).Error().To(MatchError(ContainSubstring(why)))
			Expect(ask(c, "hello")).To(HaveField("Skills", ConsistOf("a")))
		},
		Entry("a crash", "crash", "exit status 3: bad key [key]"),
		Entry("no reply", "quit", "no reply"),
		Entry("a flood", "flood", "4 MiB"),
		Entry("a log line", "say loading", "not one JSON object: loading"),
		Entry("no choice", `say {"id":ID,"skills":null}`, "neither skills nor calls"),
		Entry("a wrong type", `say {"id":ID,"skills":"a"}`, "wrong type"),
		Entry("a nameless call", `say {"id":ID,"calls":[{"name":"a"}]}`, `no "skill"`),
		Entry("its own error", `say {"id":ID,"skills":[],"error":"index down"}`, "index down"),
		Entry("a newer protocol", `say {"protocol":2}`, "protocol 2"),
	)

	It("is ended with its children when its time is up", func() {
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		Expect(err).NotTo(HaveOccurred())
		defer listener.Close()
		ctx, cancel := context.WithCancel(context.Background())
		children := make(chan net.Conn, 1)
		go func() { child, _ := listener.Accept(); children <- child; cancel() }()
		Expect(command(keepAlive).Route(ctx, route.Request{Input: "hang " + listener.Addr().String()})).Error().To(MatchError(context.Canceled))
		_, _ = io.ReadAll(<-children) // returns once the child is gone
	})
},
	Entry("for each request", false),
	Entry("that is kept alive", true),
)

var _ = Describe("A command that is kept alive", func() {
	It("is started once, and again when it has exited", func() {
		c := command(true)
		first, _ := ask(c, "hello")
		Expect(ask(c, "last")).To(HaveField("Served", first.Served))
		Expect(ask(c, "hello")).To(HaveField("Served", Not(Equal(first.Served))))
	})

	It("has no stray line taken for the next answer", func() {
		c := command(true)
		Expect(ask(c, "say {\"id\":ID,\"skills\":[]}\n{\"id\":ID,\"skills\":[]}")).To(HaveField("Skills", BeEmpty()))
		Expect(ask(c, "hello")).Error().To(MatchError(ContainSubstring("id")))
	})

	It("leaves no child when it is closed", func() {
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		Expect(err).NotTo(HaveOccurred())
		defer listener.Close()
		c := command(true)
		Expect(ask(c, "spawn "+listener.Addr().String())).To(HaveField("Skills", ConsistOf("a")))
		child, err := listener.Accept()
		Expect(err).NotTo(HaveOccurred())
		c.Close()
		_, _ = io.ReadAll(child) // returns once the child is gone
	})
})

var _ = Describe("A URL", func() {
	serve := func(handler http.HandlerFunc) own.Router {
		server := httptest.NewServer(handler)
		DeferCleanup(server.Close)
		return own.NewHTTP(server.URL, secret)
	}

	It("is posted every key of the protocol, and its own key", func() {
		router := serve(func(w http.ResponseWriter, r *http.Request) {
			body, _ := io.ReadAll(r.Body)
			_ = json.NewEncoder(w).Encode(map[string]any{"skills": []string{}, "text": string(body), "served": r.Header.Get("Authorization")})
		})
		Expect(ask(router, "hi")).To(And(HaveField("Served", "Bearer [key]"),
			HaveField("Text", MatchJSON(`{"protocol":1,"id":1,"input":"hi","history":[],"profile":{},"skills":[]}`))))
	})

	DescribeTable("fails",
		func(status int, body string, kind model.Kind) {
			router := serve(func(w http.ResponseWriter, _ *http.Request) {
				w.Header().Set("Location", "/elsewhere")
				w.WriteHeader(status)
				_, _ = io.WriteString(w, body)
			})
			Expect(ask(router, "hi")).Error().To(HaveField("Kind", kind))
		},
		Entry(nil, 204, "", model.Refused),
		Entry(nil, 200, "<html>", model.Refused),
		Entry(nil, 200, `{"error":"busy","retry_after":1}`, model.RateLimited),
		Entry(nil, 307, `{"skills":[]}`, model.Misconfigured),
		Entry(nil, 401, `{"skills":[]}`, model.Misconfigured),
		Entry(nil, 429, `{"skills":[]}`, model.RateLimited),
		Entry(nil, 500, `{"skills":[]}`, model.Transient),
	)
})
