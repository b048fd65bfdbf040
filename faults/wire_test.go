package faults_test

import (
	"context"
	"encoding/json"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/url"
	"syscall"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/gleak"

	"github.com/skilldrill/skilldrill/faults"
)

var _ = Describe("a fault on the wire", func() {
	failsWith := func(err error) OmegaMatcher { return HaveField("Err", MatchError(err)) }
	answers := func(status int, body any) OmegaMatcher {
		return And(HaveField("Err", Not(HaveOccurred())), HaveField("Status", status), HaveField("Body", body))
	}
	notJSON := Satisfy(func(text string) bool { return !json.Valid([]byte(text)) })

	DescribeTable("hits the first call only, and lands as its kind says",
		func(ctx context.Context, text string, clientSees OmegaMatcher) {
			s, kind := openShop(text), parsed(text)[0].Kind
			Expect(s.ask("POST /orders", "{}")).To(clientSees)
			Expect(s.Wait(ctx)).To(Succeed())
			lands := kind.Lands || kind.Harmless
			Expect(s.received.Load()).To(Equal(map[bool]int64{true: 1, false: 0}[lands]))
			Expect(s.entries()).To(ConsistOf(And(HaveField("Fault", kind.Name), HaveField("Reached", lands), HaveField("Landed", lands), HaveField("Ended", Not(BeZero())))))
			Expect(s.ask("POST /orders", "{}")).To(answers(200, order))
			Expect(s.Ledger().Fired).To(Equal(map[string]int{kind.Name: 1}))
		},
		EntryDescription("%[1]s"),
		Entry(nil, "latency:delay=5ms", answers(200, order)),
		Entry(nil, "reset", failsWith(syscall.ECONNRESET)),
		Entry(nil, "lost_reply", failsWith(io.EOF)),
		Entry(nil, "server_error", answers(503, ContainSubstring("error"))),
		Entry(nil, "server_error:status=500", HaveField("Status", 500)),
		Entry(nil, "expired_credentials", answers(401, ContainSubstring("expired"))),
		Entry(nil, "rate_limit:retry_after=1500ms", And(HaveField("Status", 429), HaveField("Header", HaveKeyWithValue("Retry-After", []string{"2"})))),
		Entry(nil, "hidden_error", answers(200, HavePrefix(`{"error":{`))),
		Entry(nil, "malformed", answers(200, notJSON)),
		Entry(nil, "malformed:form=html", answers(200, HavePrefix("<!DOCTYPE html>"))),
		Entry(nil, "malformed:form=cut", And(HaveField("Body", order[:len(order)/2]), failsWith(io.ErrUnexpectedEOF))),
		Entry(nil, "endless_body", answers(200, WithTransform(func(text string) int { return len(text) }, Equal(1<<20)))),
		Entry(nil, "wrong_type", answers(200, HavePrefix(`{"id":12345,`))),
		Entry(nil, "wrong_type:field=lines", answers(200, ContainSubstring(`"lines":"wrong type"`))),
		Entry(nil, "missing_field:field=lines.1.total", answers(200, ContainSubstring(`[{"total":5},{}]`))),
		Entry(nil, "extra_field", answers(200, HaveSuffix(`"paid":true,"unexpected_field":"unexpected"}`))),
		Entry(nil, "wrong_value", answers(200, ContainSubstring(`[{"total":-999999999},{"total":7}]`))),
		Entry(nil, "wrong_value:field=lines[1].total,value=0", answers(200, ContainSubstring(`[{"total":5},{"total":0}]`))),
		Entry(nil, "wrong_value:value=false", answers(200, HaveSuffix(`"paid":false}`))),
	)

	DescribeTable("that hangs records when the client left",
		func(ctx context.Context, text, body string, landed bool) {
			s := openShop(text)
			s.client.Timeout = 500 * time.Millisecond
			Expect(s.ask("POST /orders", "{}")).To(And(HaveField("Body", body), failsWith(context.DeadlineExceeded)))
			Expect(s.Wait(ctx)).To(Succeed())
			Expect(s.entries()).To(ConsistOf(And(HaveField("HungUp", true), HaveField("Landed", landed))))
		},
		Entry("before any reply", "timeout", "", false),
		Entry("during a delay, so that nothing lands", "latency:delay=1h", "", false),
		Entry("half way through the body", "stall", order[:len(order)/2], true),
	)

	DescribeTable("that does not fit does not fire",
		func(text, openEntry string) {
			s := openShop(text)
			Expect(s.ask(openEntry, "").Body).To(Equal(order))
			Expect(s.Ledger().Fired).To(BeEmpty())
		},
		Entry("on a missing field", "wrong_type:field=absent", "GET /orders"),
		Entry("on a field of another type", "wrong_value:field=id", "GET /orders"),
		Entry("on a reply that is already an error", "malformed", "GET /orders?fail"),
		Entry("on another protocol", "cut_off", "GET /orders"),
	)

	DescribeTable("lists the fields that it fits, each of which can be tried",
		func(text string, paths ...string) {
			fault := parsed(text)[0]
			Expect(fault.Fields(faults.HTTP, order)).To(Equal(paths))
			for _, path := range paths {
				s := openWith(faults.Options{Faults: []faults.Fault{fault.OnField(path)}})
				Expect(s.ask("GET /orders", "").Body).NotTo(Equal(order))
				Expect(s.entries()).To(ConsistOf(And(HaveField("Field", path), HaveField("Reply", order))))
			}
			Expect(fault.String()).To(Equal(text))
		},
		Entry(nil, "wrong_value", "lines[0].total"),
		Entry(nil, "missing_field", "id", "lines", "lines[0].total", "paid"),
		Entry(nil, "extra_field:name=x", "", "lines[0]"),
	)

	DescribeTable("gives Retry-After as the instant that a client must wait for",
		func(text string, until func(header string) time.Time) {
			s := openShop(text)
			header := s.ask("GET /orders", "").Header.Get("Retry-After")
			entry := s.entries()[0]
			Expect(entry.NotBefore).To(And(BeTemporally(">=", entry.Arrived.Add(2*time.Second)), BeTemporally("<=", until(header))))
		},
		Entry("in seconds", "rate_limit:retry_after=2s", func(header string) time.Time {
			wait, _ := time.ParseDuration(header + "s")
			return time.Now().Add(wait)
		}),
		Entry("as a date", "rate_limit:retry_after=2s,form=date", func(header string) time.Time {
			date, _ := http.ParseTime(header)
			return date
		}),
	)

	It("can be a token bucket for each route, which refills when it said it would", func() {
		slow := openShop("rate_limit:rate=0.001,burst=2")
		Expect(append(slow.statuses("GET /a", 3), slow.statuses("GET /b", 1)...)).To(Equal([]int{200, 200, 429, 200}))
		quick := openShop("rate_limit:rate=5")
		Eventually(func() int { return quick.ask("GET /a", "").Status }).Should(Equal(429))
		time.Sleep(time.Second / 5)
		Expect(quick.ask("GET /a", "").Status).To(Equal(200))
	})

	It("is not hidden by a client's silent retry on a reused connection", func() {
		Expect(openShop("reset:calls=2").statuses("GET /a", 3)).To(Equal([]int{200, 0, 200}))
	})

	It("needs a container to kill", func() {
		Expect(faults.Listen(faults.Options{Faults: parsed("kill")})).Error().To(MatchError(ContainSubstring("kill needs a backend in a container")))
	})
})

var _ = Describe("a proxy", func() {
	refused := HaveField("Err", MatchError(syscall.ECONNREFUSED))

	It("listens on loopback, and can close and reopen its port", func() {
		s := openShop()
		Expect(s.URL.Hostname()).To(Equal("127.0.0.1"))
		s.StopListening()
		s.StopListening()
		Expect(s.ResumeListening()).To(Succeed())
		Expect(s.ask("GET /a", "")).To(refused)
		Expect(s.ResumeListening()).To(Succeed())
		Expect(s.ask("GET /a", "").Status).To(Equal(200))
		Expect(s.Ledger().Closed).To(ConsistOf(HaveField("Until", Not(BeZero()))))
	})

	It("ends idle connections when its port closes", func() {
		s := openShop()
		Expect(s.ask("GET /a", "").Status).To(Equal(200))
		s.StopListening()
		Eventually(func() seen { return s.ask("GET /a", "") }).Should(refused)
	})

	It("closes its port for a window", func() {
		s := openShop("refused:until=1s")
		Expect(s.ask("GET /a", "")).To(refused)
		Eventually(func() int { return s.ask("GET /a", "").Status }, time.Minute).Should(Equal(200))
	})

	It("releases hanging requests on Close, with no reply, and leaves no goroutine and no port", func() {
		before := gleak.Goroutines()
		s := openShop("timeout", "stall:calls=2", "refused:from=1h")
		ends := make(chan seen)
		for range 2 {
			go func() { ends <- s.ask("GET /a", "") }()
		}
		Eventually(func() map[string]int { return s.Ledger().Fired }, time.Minute).Should(HaveLen(2))
		s.Close()
		Expect([]seen{<-ends, <-ends}).To(HaveEach(HaveField("Err", HaveOccurred())))
		Expect(s.entries()).To(HaveEach(And(HaveField("HungUp", false), HaveField("Ended", Not(BeZero())))))
		Eventually(gleak.Goroutines).ShouldNot(gleak.HaveLeaked(before))
		Expect(net.Dial("tcp", s.URL.Host)).Error().To(MatchError(syscall.ECONNREFUSED))
	})

	It("forwards to another server, and drops the connection when that is down", func() {
		upstream := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			_, _ = io.WriteString(w, r.URL.RequestURI()+" "+r.Header.Get("Authorization"))
		}))
		DeferCleanup(upstream.Close)
		s := openWith(faults.Options{Backend: faults.Forward(&url.URL{Scheme: "http", Host: upstream.Listener.Addr().String(), Path: "/v1"})})
		Expect(s.ask("POST /a?b", "{}", "Authorization", "dummy").Body).To(Equal("/v1/a?b dummy"))
		upstream.Close()
		Expect(s.ask("POST /a", "{}").Err).To(MatchError(io.EOF))
		Expect(s.entries()[1]).To(And(HaveField("Reached", false), HaveField("Status", 0)))
	})
})
