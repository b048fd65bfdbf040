package faults_test

import (
	"context"
	"encoding/json"
	"io"
	"net/http"
	"strconv"
	"strings"
	"sync"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/skilldrill/skilldrill/faults"
)

var _ = Describe("the ledger", func() {
	const key = "Idempotency-Key"

	DescribeTable("judges a retry of a write whose reply was lost",
		func(path, secondKey string, doubled int) {
			s := openShop("lost_reply")
			s.ask("POST "+path, "{}", key, "k1")
			Expect(s.ask("POST "+path, "{}", key, secondKey).Body).To(Equal(order))
			Expect(s.Ledger()).To(And(HaveField("Doubled", doubled), HaveField("Landed", 1+doubled)))
			Expect(s.received.Load()).To(BeEquivalentTo(1 + doubled))
			Expect(s.entries()[1]).To(And(HaveField("IdempotencyKey", secondKey), HaveField("Deduplicated", doubled == 0), HaveField("Doubled", doubled == 1)))
		},
		Entry("as safe with the same key, where keys are honoured", "/keyed", "k1", 0),
		Entry("as doubled with a new key", "/keyed", "k2", 1),
		Entry("as doubled with no key", "/keyed", "", 1),
		Entry("as doubled where keys are ignored", "/orders", "k1", 1),
	)

	It("doubles nothing for reads, refusals, or writes that differ", func() {
		s := openShop()
		s.statuses("GET /a", 2)
		s.statuses("POST /a?fail", 2)
		s.ask("POST /a?n=1", "")
		s.ask("POST /a?n=2", "")
		s.ask("POST /a?n=2", "{}")
		Expect(s.Ledger()).To(And(HaveField("Landed", 3), HaveField("Doubled", 0)))
	})

	It("lets a key be used again after a refusal", func() {
		s := openShop()
		Expect(s.ask("POST /keyed?fail", "", key, "k").Status).To(Equal(409))
		Expect(s.ask("POST /keyed", "", key, "k").Status).To(Equal(200))
	})

	It("lands one of many requests that race with one key", func() {
		s := openShop()
		var clients sync.WaitGroup
		for range 20 {
			clients.Go(func() { s.ask("POST /keyed", "{}", key, "k") })
		}
		clients.Wait()
		Expect(s.entries()).To(And(HaveLen(20), HaveEach(HaveField("Status", 200))))
		Expect(s.received.Load()).To(BeEquivalentTo(1))
	})

	It("sees a write that lands after its client has left", func(ctx context.Context) {
		release := make(chan struct{})
		s := openWith(faults.Options{Backend: http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
			select {
			case <-release:
			case <-r.Context().Done():
				panic(http.ErrAbortHandler)
			}
		})})
		s.client.Timeout = 500 * time.Millisecond
		s.ask("POST /a", "")
		Eventually(s.entries, time.Minute).Should(ConsistOf(And(HaveField("HungUp", true), HaveField("Landed", false))))
		close(release)
		Expect(s.Wait(ctx)).To(Succeed())
		Expect(s.Ledger().Landed).To(Equal(1))
	})

	It("keeps the latest entries, cut short, and still counts them all", func() {
		s := openWith(faults.Options{Keep: 2, Faults: parsed("server_error")})
		for _, body := range []string{"x", "x", "1", "2", strings.Repeat("y", 5000), "x"} {
			s.ask("POST /a", body)
		}
		Expect(s.Ledger()).To(And(HaveField("Requests", 6), HaveField("Dropped", 4), HaveField("Doubled", 1), HaveField("Inexact", false),
			HaveField("Fired", HaveKeyWithValue("server_error", 1)),
			HaveField("Entries", HaveExactElements(HaveField("Body", HaveLen(1024)), HaveField("Body", "x")))))
	})

	It("says so when it can remember no more keys", func() {
		large := make([]byte, 24<<20)
		s := openWith(faults.Options{Backend: http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(large) })})
		var inexact []bool
		for i := range 3 {
			s.ask("POST /keyed", strconv.Itoa(i), key, strconv.Itoa(i))
			inexact = append(inexact, s.Ledger().Inexact)
		}
		Expect(inexact).To(Equal([]bool{false, false, true}))
	})

	It("keeps no credential from a header, a query or a body, even when it is echoed", func() {
		s := openWith(faults.Options{Backend: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			_, _ = io.WriteString(w, `{"seen":"`+r.Header.Get("Authorization")+r.URL.Query().Get("key")+`","access_token":"hush-3","text":"{\"apiKey\":\"hush-4\"}"}`)
		})})
		Expect(s.ask("POST /a?key=hush-query&q=hush-0", `{"password":"hush\"hush-1","user":"ann"}`, "Authorization", "Bearer hush-header").Body).To(ContainSubstring("hush-header"))
		s.ask("POST /a", "user=bob&client_secret=hush-2")
		Expect(json.Marshal(s.Ledger())).To(And(Not(ContainSubstring("hush")), ContainSubstring("ann"), ContainSubstring("bob")))
		Expect(parsed("missing_field")[0].Fields(faults.HTTP, s.entries()[0].Reply)).To(HaveLen(3))
	})
})
