package main

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/gbytes"
)

const apiTasks = "/api/v1/tasks"

// runningServer is `serve`, for no longer than the spec.
type runningServer struct {
	address   string
	interrupt func()
	stop      func()        // interrupts it, and waits
	ahead     *atomic.Int64 // how far its clock is from the real one, in nanoseconds
}

func (w *workspace) serve(flags ...string) *runningServer {
	GinkgoHelper()
	ctx, interrupt := context.WithCancel(context.Background())
	ahead := new(atomic.Int64)
	stdout, code := gbytes.NewBuffer(), make(chan int, 1)
	go func() {
		code <- execute(ctx, append([]string{"serve", "--listen", "127.0.0.1:0"}, flags...), &world{stdout: stdout, stderr: GinkgoWriter, getenv: func(name string) string { return w.env[name] }, now: func() time.Time { return time.Now().Add(time.Duration(ahead.Load())) }})
	}()
	stop := sync.OnceFunc(func() {
		interrupt()
		Eventually(code).Should(Receive(Equal(exitPass)))
	})
	DeferCleanup(stop)
	Eventually(stdout).Should(gbytes.Say(`^http://127\.0\.0\.1:\d+\n`))
	return &runningServer{address: strings.TrimSpace(string(stdout.Contents())), interrupt: interrupt, stop: stop, ahead: ahead}
}

// apiReply is a response, with the parts of its JSON that specs read.
type apiReply struct {
	Status int         `json:"-"`
	Header http.Header `json:"-"`
	Body   string      `json:"-"`

	ID, State string
	Output    any
	Question  struct{ ID, Reason string }
	Acts      []struct{ By, Action, Note string }
	Tasks     []struct{ ID string }
	More      bool
	Error     struct{ Message string }
}

// send takes headers as names and values in turn.
func (s *runningServer) send(method, path, body string, headers ...string) apiReply {
	GinkgoHelper()
	request, err := http.NewRequest(method, s.address+path, strings.NewReader(body))
	Expect(err).NotTo(HaveOccurred())
	request.Close = true
	request.Header.Set("Content-Type", "application/json")
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	response, err := http.DefaultClient.Do(request)
	Expect(err).NotTo(HaveOccurred())
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	Expect(err).NotTo(HaveOccurred())
	reply := apiReply{Status: response.StatusCode, Header: response.Header, Body: string(text)}
	if strings.HasPrefix(path, "/api/") {
		Expect(response).To(HaveHTTPHeaderWithValue("Content-Type", "application/json"))
		Expect(json.Unmarshal(text, &reply)).To(Succeed())
	}
	return reply
}

func (s *runningServer) get(path string) apiReply {
	GinkgoHelper()
	return s.send(http.MethodGet, apiTasks+path, "")
}

func (s *runningServer) post(path, body string) apiReply {
	GinkgoHelper()
	return s.send(http.MethodPost, apiTasks+path, body)
}

func (s *runningServer) page(path string) string {
	GinkgoHelper()
	reply := s.send(http.MethodGet, path, "")
	Expect(reply.Status).To(Equal(http.StatusOK))
	return reply.Body
}

// answer replies to the question that a task was seen to ask, and waits for it to rest.
func (s *runningServer) answer(seen apiReply, answer string) apiReply {
	GinkgoHelper()
	return s.post("/"+seen.ID+"/answer?wait=30s", fmt.Sprintf(`{"question": %q, "answer": %q, "by": "ada", "note": "checked"}`, seen.Question.ID, answer))
}

func beTask(status int, state string) OmegaMatcher {
	return And(HaveField("Error.Message", ""), HaveField("Status", status), HaveField("State", state))
}

func beAPIError(status int, words ...string) OmegaMatcher {
	return And(HaveField("Error.Message", contain(words...)), HaveField("Status", status))
}
