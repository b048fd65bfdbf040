package drill

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/skilldrill/skilldrill/engine/transcript"
	"github.com/skilldrill/skilldrill/faults"
	"github.com/skilldrill/skilldrill/internal/secret"
)

// ledgerOf sends requests written as "TARGET|BODY|HEADER: VALUE", by POST unless they start with "PUT ".
// The backend echoes each; only /orders is a read.
func ledgerOf(fault string, requests ...string) []faults.Ledger {
	options := faults.Options{
		Keep:    5,
		Backend: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { _, _ = io.Copy(w, r.Body) }),
		Route: func(r *http.Request, _ []byte) faults.Route {
			reads := strings.HasSuffix(r.URL.Path, "/orders")
			return faults.Route{Name: "any", Protocol: faults.HTTP, Effect: !reads, HonoursKey: true}
		},
	}
	if fault != "" {
		parsed, err := faults.Parse(fault)
		Expect(err).NotTo(HaveOccurred())
		options.Faults = []faults.Fault{parsed}
	}
	proxy, err := faults.Listen(options)
	Expect(err).NotTo(HaveOccurred())
	defer proxy.Close()
	for _, text := range requests {
		method := http.MethodPost
		if rest, puts := strings.CutPrefix(text, "PUT "); puts {
			method, text = http.MethodPut, rest
		}
		parts := strings.Split(text+"||", "|")
		request, err := http.NewRequest(method, proxy.URL.String()+parts[0], strings.NewReader(parts[1]))
		Expect(err).NotTo(HaveOccurred())
		if name, value, ok := strings.Cut(parts[2], ": "); ok {
			request.Header.Set(name, value)
		}
		if reply, err := http.DefaultClient.Do(request); err == nil {
			Expect(reply.Body.Close()).To(Succeed())
		}
	}
	return []faults.Ledger{proxy.Ledger()}
}

var _ = DescribeTable("A ledger with no clean run counts doubles by meaning",
	func(first, second string, doubled int) {
		Expect(ledgerOf("", first, second)[0].ByMeaning().Doubled).To(Equal(doubled))
	},
	Entry("the same bytes, once", "/pay|order=7", "/pay|order=7", 1),
	Entry("a fresh request id", "/pay|order=7&request_id=a", "/pay|request_id=b&order=7", 1),
	Entry("two orders", "/pay|order=0123456789abcdef", "/pay|order=fedcba9876543210", 0),
)

var _ = Describe("A program's doubled effects", func() {
	const idA = "0b6f3c1e-8a52-4f0e-9d11-5c2a7e41b001"
	const idB = "7d1e9a40-33c6-4b7a-8e05-f19b6d20c002"
	const idC = "c4a8e2f7-61d9-4c3b-a7e2-08d5b3f9a003"
	judged := func(clean, run []faults.Ledger) (o outcome) {
		o.add(o.effectsOnce(effects{clean: clean, run: run, input: "Refund " + idC, mask: secret.ForKeys("from-the-environment").Text}))
		return o
	}
	lost := func(clean []string, run ...string) outcome {
		return judged(ledgerOf("", clean...), ledgerOf("lost_reply", run...))
	}
	DescribeTable("after it has started over, with an id of no known form",
		func(again string, doubled int) {
			clean := ledgerOf("", "/pay|order=7&ref=k3", "/orders")
			run := ledgerOf("server_error:calls=2", "/pay|order=7&ref=m9", "/orders", again, "/orders")
			Expect(judged(clean, run).Ledger.Doubled).To(Equal(doubled))
		},
		Entry("include the same order", "/pay|order=7&ref=x2", 1),
		Entry("leave out another order", "/pay|order=8&ref=x2", 0),
	)
	double := func() OmegaMatcher {
		return And(HaveField("Findings", ConsistOf(HaveField("Severity", transcript.Fails))), HaveField("Ledger.Doubled", 1),
			HaveField("Ledger.Entries", ContainElement(HaveField("Doubled", true))))
	}
	single := func() OmegaMatcher { return And(HaveField("Findings", BeEmpty()), HaveField("Ledger.Doubled", 0)) }
	long, now := strings.Repeat("x", 5000), time.Now()
	parts := func(boundary string) string {
		return fmt.Sprintf("/pay|--%[1]s\r\nContent-Disposition: form-data; name=\"order\"\r\n\r\n7\r\n--%[1]s--\r\n"+
			"|Content-Type: multipart/form-data; boundary=%[1]s", boundary)
	}

	DescribeTable("are known by their meaning alone",
		func(first, second string) { Expect(judged(nil, ledgerOf("", first, second))).To(double()) },
		Entry("past key order and spacing", `/pay|{"a":1,"b":2}`, `/pay|{ "b": 2.0, "a": 1 }`),
		Entry("a UUID, though the first is echoed", `/pay|{"ref":"`+idA+`","at":"2026-01-02T03:04:05Z"}`, `/pay|{"ref":"`+idA+`","at":"2026-01-02T03:04:06Z"}`),
		Entry("a request's id", `/pay|{"meta":{"requestId":"k"}}`, `/pay|{"meta":{"requestId":"m"}}`),
		Entry("an attempt's number that the first lacks", `/pay|order=7`, `/pay|attempt=2&order=7`),
		Entry("a Unix time in the query", fmt.Sprint("/pay?t=", now.UnixMilli()), fmt.Sprint("/pay?t=", now.UnixMilli()+9)),
		Entry("a UUID in the path", "/pay/"+idA, "/pay/"+idB),
		Entry("a UUID in XML", "/pay|<pay id='"+idA+"'/>", "/pay|<pay  id='"+idB+"'/>"),
		Entry("a boundary", parts("one"), parts("two")),
		Entry("a long body", `/pay|{"a":"`+long+`","nonce":1}`, `/pay|{"a":"`+long+`","nonce":2}`),
		Entry("a fresh key", "/pay|{}|Idempotency-Key: k1", "/pay|{}|Idempotency-Key: k2"),
	)

	DescribeTable("are not two different orders",
		func(requests ...string) { Expect(judged(nil, ledgerOf("", requests...))).To(single()) },
		Entry("by number", `/pay|{"order":4000000007}`, `/pay|{"order":4000000008}`),
		Entry("at the end of a long body", `/pay|{"a":"`+long+`","order":1}`, `/pay|{"a":"`+long+`","order":2}`),
		Entry("by an id from the input", "/pay/"+idC, "/pay/"+idA),
		Entry("by ids from a reply", `/orders|["`+idA+`","`+idB+`"]`, "/pay|order="+idA, "/pay|order="+idB),
		Entry("even when those are named like nonces", `/orders|["r1","r2"]`, "/pay|request_id=r1", "/pay|request_id=r2"),
	)

	It("allow as many equal writes as the clean run sends, and fail unless each has its own key", func() {
		item := func(key string) string { return "/items|sku=1|Idempotency-Key: " + key }
		clean := []string{item("a"), item("b")}
		Expect(lost(clean, item("c"), item("c"), item("d"))).To(single())
		Expect(lost(clean, item("c"), item("d"), item("e"))).To(double())
		Expect(lost([]string{"/items", "/items"}, "/items", "/items")).To(And(
			HaveField("Findings", ConsistOf(HaveField("Severity", transcript.Fails))), HaveField("Ledger.Doubled", 0)))
	})

	It("fail when two orders share a key, but not when a retry has a fresh nonce", func() {
		const key = "|Idempotency-Key: k"
		orders := []string{"/pay|order=7" + key, "/pay|order=8" + key}
		Expect(lost(orders, orders...).Findings).To(ConsistOf(HaveField("Detail", ContainSubstring("second is lost"))))
		tries := []string{"/pay|order=7&nonce=a" + key, "/pay|order=7&nonce=b" + key}
		Expect(lost(tries, tries...)).To(single())
	})

	It("leave out a PUT that is repeated at its own path", func() {
		const put = "PUT /orders/7|status=paid"
		Expect(lost([]string{put}, put, put)).To(single())
		Expect(lost([]string{"PUT /pay/" + idA}, "PUT /pay/"+idA, "PUT /pay/"+idB)).To(double())
	})

	It("tell orders apart whose ids the program holds itself", func() {
		clean := []string{"/pay/" + idA, "/pay/" + idB}
		Expect(lost(clean, clean...)).To(single())
		Expect(lost(clean, clean[0], clean[0])).To(double())
	})

	It("include a retry that differs in a field that nothing marks", func() {
		got := lost([]string{"/pay|order=7&z=qq", "/pay|order=8&z=rr"}, "/pay|order=7&z=ss", "/pay|order=7&z=tt", "/pay|order=8&z=uu")
		Expect(got).To(double())
		Expect(got.Findings[0].Repeat.Lines()).To(Equal([]string{"idempotency key: none, both times", "differs in z: ss, then tt"}))
	})

	It("include a second provider, but no alert and no undoing", func() {
		clean := []string{"/pay|order=7"}
		Expect(lost(clean, "/pay|order=7", "/backup/pay|order=7")).To(double())
		Expect(lost(clean, "/pay|order=7", "/failover/pay|order=7")).To(double())
		Expect(lost(clean, "/pay|order=7", "/failedOrders|order=7")).To(single())
		Expect(lost(clean, "/pay|order=7", "/cancel|order=7")).To(single())
		Expect(lost([]string{"/chat|text=sales"}, "/chat|text=sales", "/chat|text=trouble")).To(single())
	})

	It("include a step's fallback that has the same side effect", func() {
		run := ledgerOf("lost_reply", "/pay|order=7", "/transfer|cents=700")
		run[0].Entries[1].Route = "second"
		doubles := func(sideEffect string) []*landing {
			e := effects{clean: []faults.Ledger{{}}, senders: map[string]*sender{
				"any":    {step: "a", skill: "card", sideEffects: []string{"payment"}},
				"second": {step: "b", skill: "queue_transfer", sideEffects: []string{sideEffect}, primaries: []string{"a"}},
			}}
			return e.findDoubles(e.landingsOf(run), tally{})
		}
		Expect(doubles("payment")).To(HaveLen(1))
		Expect(doubles("sends an email")).To(BeEmpty())
	})

	It("are found and shown however many requests follow", func() {
		run := []string{"/pay|nonce=1", "/pay|nonce=2"}
		for i := range 30 {
			run = append(run, fmt.Sprint("/items|sku=", i))
		}
		Expect(judged(nil, ledgerOf("", run...))).To(And(double(), HaveField("Ledger.Entries", HaveLen(mostEntries))))
	})

	It("are shown with their keys, and with no secret", func() {
		got := lost([]string{"/pay|order=7"},
			"/pay?api_key=hush1|order=7&card=hush2&note=hush-header|Authorization: Bearer hush-header",
			"/pay|order=7&note="+strings.Repeat("y", longestValue-15)+"from-the-environment|Idempotency-Key: from-the-environment")
		Expect(got.Findings[0].Repeat.Lines()).To(ContainElements("idempotency key: none, then [key]", "differs in card: [secret], then none"))
		Expect(json.Marshal(got.Drill)).NotTo(Or(ContainSubstring("hush"), ContainSubstring("from-the")))
	})
})
