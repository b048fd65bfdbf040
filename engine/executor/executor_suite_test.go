package executor_test

import (
	"context"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/skilldrill/skilldrill/engine/executor"
	"github.com/skilldrill/skilldrill/engine/failure"
	"github.com/skilldrill/skilldrill/skills"
)

func TestExecutor(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "executor")
}

type object = map[string]any

// skillWith loads a skill whose manifest has these lines, from its third on.
func skillWith(lines ...string) *skills.Skill {
	GinkgoHelper()
	path := filepath.Join(GinkgoT().TempDir(), "manifest.yaml")
	Expect(os.WriteFile(path, []byte("name: orders\ndescription: Totals orders.\n"+strings.Join(lines, "\n")), 0o600)).To(Succeed())
	catalogue, err := skills.Load(path)
	Expect(err).NotTo(HaveOccurred())
	return catalogue.Skills[0]
}

func specOf(lines ...string) *executor.Spec {
	GinkgoHelper()
	spec, problems := executor.Parse(skillWith(lines...))
	Expect(problems).To(BeEmpty())
	return spec
}

func run(subject executor.Executor, input object) executor.Result {
	return subject.Execute(context.Background(), executor.Call{Input: input, Attempt: 1})
}

func failWith(kind failure.Kind, words ...string) OmegaMatcher {
	matcher := And(HaveField("Status", executor.Error), HaveField("Error.Kind", kind))
	for _, word := range words {
		matcher = And(matcher, HaveField("Error.Message", ContainSubstring(word)))
	}
	return matcher
}

func succeedWith(data any) OmegaMatcher {
	return And(HaveField("Error", BeNil()), HaveField("Data", Equal(data)))
}

// backend is a loopback server that remembers what it received.
type backend struct {
	*httptest.Server
	mu       sync.Mutex
	requests []received
}

type received struct {
	Method, URI, Body, From string
	Header                  http.Header
}

func serve(handler http.HandlerFunc) *backend {
	b := &backend{}
	b.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		b.mu.Lock()
		b.requests = append(b.requests, received{r.Method, r.RequestURI, string(body), r.RemoteAddr, r.Header})
		b.mu.Unlock()
		r.Body = io.NopCloser(strings.NewReader(string(body)))
		handler(w, r)
	}))
	DeferCleanup(b.Close)
	return b
}

func (b *backend) received() []received {
	b.mu.Lock()
	defer b.mu.Unlock()
	return slices.Clone(b.requests)
}

func (b *backend) host() string { return b.Listener.Addr().String() }

func (b *backend) env() executor.Environment {
	return executor.Environment{Vars: map[string]string{"BASE": b.URL}, Secret: func(string) string { return token }}
}

// skill returns an HTTP executor with these settings, in which vars.BASE is the backend.
func (b *backend) skill(settings string, lines ...string) executor.Executor {
	GinkgoHelper()
	return executor.New(httpSpec(settings, lines...), b.env())
}

func httpSpec(settings string, lines ...string) *executor.Spec {
	GinkgoHelper()
	return specOf(append(lines, "executor: {http: {"+settings+"}}")...)
}

const (
	token = `k3y/+ "é<9x7Q`
	plain = `url: "${vars.BASE}/orders"`
)

func answering(status int, body string, header ...string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		for pair := range slices.Chunk(header, 2) {
			w.Header().Set(pair[0], pair[1])
		}
		w.WriteHeader(status)
		_, _ = io.WriteString(w, body)
	}
}

type modelFunc func(ctx context.Context, prompt string, private bool) (string, *failure.Failure)

func (f modelFunc) Complete(ctx context.Context, prompt string, private bool) (string, *failure.Failure) {
	return f(ctx, prompt, private)
}
