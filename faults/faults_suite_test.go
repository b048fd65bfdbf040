package faults_test

import (
	"io"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/skilldrill/skilldrill/faults"
)

func TestFaults(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "faults")
}

const order = `{"id":"a1","lines":[{"total":5},{"total":7}],"paid":true}`

// shop is a backend behind a proxy. Each first step of a path is a route; a POST is an effect,
// and routes that start with "keyed" honour keys.
type shop struct {
	*faults.Proxy
	received *atomic.Int64
	client   *http.Client
}

func shopRoute(r *http.Request, _ []byte) faults.Route {
	name := strings.Split(r.URL.Path, "/")[1]
	return faults.Route{Name: name, Protocol: faults.HTTP, Effect: r.Method == http.MethodPost, HonoursKey: strings.HasPrefix(name, "keyed")}
}

func parsed(texts ...string) (all []faults.Fault) {
	GinkgoHelper()
	for _, text := range texts {
		fault, err := faults.Parse(text)
		Expect(err).NotTo(HaveOccurred())
		all = append(all, fault)
	}
	return all
}

func openShop(texts ...string) shop { return openWith(faults.Options{Faults: parsed(texts...)}) }

func openWith(options faults.Options) shop {
	GinkgoHelper()
	s := shop{received: &atomic.Int64{}, client: &http.Client{Transport: &http.Transport{}, Timeout: time.Minute}}
	if options.Backend == nil {
		options.Backend = http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			s.received.Add(1)
			if r.URL.Query().Has("fail") {
				w.WriteHeader(http.StatusConflict)
			}
			_, _ = io.WriteString(w, order)
		})
	}
	if options.Route == nil {
		options.Route = shopRoute
	}
	var err error
	s.Proxy, err = faults.Listen(options)
	Expect(err).NotTo(HaveOccurred())
	DeferCleanup(s.Close)
	return s
}

// seen is what a client got.
type seen struct {
	Status int
	Header http.Header
	Body   string
	Err    error
}

// ask sends "METHOD /path", with headers as names and values in turn.
func (s shop) ask(openEntry, body string, headers ...string) seen {
	method, path, _ := strings.Cut(openEntry, " ")
	request, err := http.NewRequest(method, s.URL.String()+path, strings.NewReader(body))
	if err != nil {
		return seen{Err: err}
	}
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	response, err := s.client.Do(request)
	if err != nil {
		return seen{Err: err}
	}
	defer response.Body.Close()
	text, err := io.ReadAll(io.LimitReader(response.Body, 1<<20))
	return seen{Status: response.StatusCode, Header: response.Header, Body: string(text), Err: err}
}

func (s shop) statuses(openEntry string, times int) (got []int) {
	for range times {
		got = append(got, s.ask(openEntry, "").Status)
	}
	return got
}

func (s shop) entries() []faults.Entry { return s.Ledger().Entries }
