package executor_test

import (
	"context"
	"encoding/json"
	"fmt"
	"html"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/skilldrill/skilldrill/engine/executor"
	"github.com/skilldrill/skilldrill/engine/failure"
)

func write(subject executor.Executor) executor.Result {
	return subject.Execute(context.Background(), executor.Call{Input: object{}, Attempt: 1, IdempotencyKey: "key-1"})
}

func hangUp(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }

var _ = Describe("an HTTP request", func() {
	var shop *backend
	BeforeEach(func() { shop = serve(answering(200, `{"ok":true}`)) })

	It("POSTs the input, takes the reply as data and logs the exchange", func() {
		result := run(shop.skill(`url: "${vars.BASE}/orders?page=1"`), object{"day": 1.0})
		Expect(result).To(succeedWith(object{"ok": true}))
		Expect(shop.received()).To(ConsistOf(And(HaveField("Method", "POST"), HaveField("Body", `{"day":1}`),
			HaveField("Header", And(HaveKeyWithValue("Content-Type", ConsistOf("application/json")), Not(HaveKey("Idempotency-Key")))))))
		Expect(result.Exchanges).To(ConsistOf(And(HaveField("Target", "POST "+shop.host()+"/orders"), HaveField("Status", 200), HaveField("Body", `{"ok":true}`))))
	})

	DescribeTable("is built from its templates",
		func(settings string, input object, uri, body string) {
			Expect(run(shop.skill(settings, "input_schema: {properties: {id: {}, q: {}}}"), input).Error).To(BeNil())
			Expect(shop.received()).To(ConsistOf(And(HaveField("URI", uri), HaveField("Body", body))))
		},
		Entry("with text staying text in the path", `method: GET, url: "${vars.BASE}/订 单/${input.id}"`, object{"id": "../a?b#c%"},
			"/%E8%AE%A2%20%E5%8D%95/..%2Fa%3Fb%23c%25", ""),
		Entry("with text staying text in the query", `method: GET, url: "${vars.BASE}/o?q=${input.q}"`, object{"q": "a&b=c +"}, "/o?q=a%26b%3Dc+%2B", ""),
		Entry("with a slash and a question mark inside an expression", `method: GET, url: "${vars.BASE}/${input.id > 1 ? input.id / 2 : 0}"`, object{"id": 8.0}, "/4", ""),
		Entry("with unused input as the query of a DELETE", `method: DELETE, url: "${vars.BASE}/o/${input.id}?v=2"`, object{"id": 7.0, "q": []any{"a&", 1.0}}, "/o/7?v=2&q=a%26&q=1", ""),
		Entry("with a declared query, less what was not given", plain+`, method: GET, query: {n: "${input.id}", q: "${input.q}"}`, object{"id": 7.0}, "/orders?n=7", ""),
		Entry("with a declared body", plain+`, method: PUT, body: {ids: ["${input.id}"]}`, object{"id": 7.0}, "/orders", `{"ids":[7]}`),
	)

	DescribeTable("is not sent when input would change its shape",
		func(settings, text string) {
			Expect(run(shop.skill(settings), object{"id": text})).To(failWith(failure.InvalidInput))
			Expect(shop.received()).To(BeEmpty())
		},
		Entry("by climbing the path", `url: "${vars.BASE}/orders/${input.id}"`, ".."),
		Entry("by leaving a segment empty", `url: "${vars.BASE}/orders/${input.id}"`, ""),
		Entry("by adding a header", plain+`, headers: {X-Note: "${input.id}"}`, "a\r\nX-Other: 1"),
	)

	It("is not sent without its variables and secrets", func() {
		spec := httpSpec(`url: "` + shop.URL + `/${vars.AREA}", headers: {X-Key: "${secret.KEY}"}`)
		Expect(run(executor.New(spec, executor.Environment{}), nil)).To(failWith(failure.Misconfigured, "vars.AREA", "secret.KEY"))
		Expect(shop.received()).To(BeEmpty())
	})

	It("is not sent when a variable leaves the host to the input", func() {
		env := executor.Environment{Vars: map[string]string{"BASE": "http:/"}}
		Expect(run(executor.New(httpSpec(`url: "${vars.BASE}/${input.id}"`), env), object{"id": shop.host()})).To(failWith(failure.Misconfigured))
		Expect(shop.received()).To(BeEmpty())
	})

	DescribeTable("of a write is sent once, even when a reused connection breaks",
		func(method string) {
			flaky := serve(func(w http.ResponseWriter, r *http.Request) {
				if r.URL.Path == "/orders" {
					hangUp(w, r)
				}
			})
			Expect(run(flaky.skill(`url: "${vars.BASE}/warm"`), nil).Error).To(BeNil())
			Expect(write(flaky.skill(plain + ", method: " + method))).To(failWith(failure.ConnectionLost))
			got := flaky.received()
			Expect(got).To(HaveLen(2))
			Expect(got[1].From).To(Equal(got[0].From), "the connection must be a reused one")
			Expect(got[1].Header.Get("Idempotency-Key")).To(Equal("key-1"))
		},
		EntryDescription("%s"), Entry(nil, "POST"), Entry(nil, "DELETE"), Entry(nil, "GET"),
	)

	Describe("to a stub", func() {
		stubbed := func(stub *backend, vars map[string]string) executor.Environment {
			return executor.Environment{Vars: vars, Stub: &url.URL{Scheme: "http", Host: stub.host()}, Secret: func(string) string {
				Fail("a secret was read")
				return ""
			}}
		}

		It("keeps its path and query, names the skill and carries dummies", func() {
			stub := serve(answering(200, ""))
			spec := httpSpec(`url: "${vars.BASE}/orders?a=${vars.AREA}", headers: {X-Key: "${secret.KEY}"}`)
			Expect(run(executor.New(spec, stubbed(stub, map[string]string{"BASE": shop.URL + "/api/"})), nil).Error).To(BeNil())
			Expect(shop.received()).To(BeEmpty())
			Expect(stub.received()).To(ConsistOf(And(HaveField("URI", "/api/orders?a=stub-AREA"), HaveField("Header", And(
				HaveKeyWithValue("X-Skilldrill-Skill", ConsistOf("orders")), HaveKeyWithValue("X-Key", ConsistOf("dummy-KEY")))))))
		})

		It("needs no address of its own", func() {
			Expect(run(executor.New(httpSpec(`url: "${secret.HOOK}"`), stubbed(shop, nil)), nil).Error).To(BeNil())
			Expect(shop.received()).To(ConsistOf(HaveField("URI", "/")))
		})

		It("is not redirected even to a declared host", func() {
			stub := serve(answering(302, "", "Location", shop.URL))
			spec := httpSpec(plain + `, method: GET, hosts: ["` + shop.host() + `"]`)
			Expect(run(executor.New(spec, stubbed(stub, nil)), nil)).To(failWith(failure.Forbidden))
			Expect(shop.received()).To(BeEmpty())
		})
	})
})

var _ = Describe("an HTTP reply", func() {
	DescribeTable("is classified",
		func(handler http.HandlerFunc, kind failure.Kind) {
			Expect(run(serve(handler).skill(plain), nil)).To(failWith(kind))
		},
		Entry("401", answering(401, ""), failure.CredentialsRefused),
		Entry("403", answering(403, ""), failure.CredentialsRefused),
		Entry("404", answering(404, ""), failure.Rejected),
		Entry("408", answering(408, ""), failure.Timeout),
		Entry("429", answering(429, ""), failure.RateLimited),
		Entry("502 with a page", answering(502, "<html>"), failure.ServerError),
		Entry("200 with a page", answering(200, "<html>"), failure.Malformed),
		Entry("broken JSON", answering(200, `{"a":`), failure.Malformed),
		Entry("a cut-off body", answering(200, "{}", "Content-Length", "99"), failure.Malformed),
		Entry("a hang-up", http.HandlerFunc(hangUp), failure.ConnectionLost),
		Entry("an endless body", http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			for err := error(nil); err == nil; {
				_, err = io.WriteString(w, strings.Repeat(" ", 1<<16))
			}
		}), failure.Malformed),
	)

	It("is unreachable when nothing could be sent", func() {
		closed := serve(answering(200, ""))
		closed.Close()
		Expect(write(closed.skill(plain))).To(failWith(failure.Unreachable, closed.host()))
	})

	It("times out when its body stalls", func() {
		ctx, cancel := context.WithTimeout(context.Background(), 100*time.Millisecond)
		defer cancel()
		stalling := serve(func(w http.ResponseWriter, r *http.Request) {
			w.(http.Flusher).Flush()
			<-r.Context().Done()
		})
		Expect(stalling.skill(plain).Execute(ctx, executor.Call{})).To(failWith(failure.Timeout))
	})

	DescribeTable("gives its Retry-After",
		func(status int) {
			Expect(run(serve(answering(status, "", "Retry-After", "7")).skill(plain), nil)).To(HaveField("Error.RetryAfter", 7*time.Second))
		},
		Entry("on 429", 429), Entry("on 503", 503),
	)

	DescribeTable("is mapped",
		func(status int, body, settings string, outcome OmegaMatcher) {
			Expect(run(serve(answering(status, body)).skill(plain+settings), object{"id": "a"})).To(outcome)
		},
		Entry("to {} when empty", 204, "", "", succeedWith(object{})),
		Entry("by reply", 201, `{"n":2}`, `, reply: ["${body.n}", "${status}", "${input.id}"]`, succeedWith([]any{2.0, 201.0, "a"})),
		Entry("as malformed when reply does not fit", 200, `{}`, `, reply: "${body.count}"`, failWith(failure.Malformed, "count")),
		Entry("to a failure by error_when", 200, `{"code":9,"why":"full"}`, `, error_when: "body.code != 0"`, failWith(failure.SkillError, "full")),
		Entry("to data when error_when is false", 200, `{"code":0}`, `, error_when: "${body.code != 0}"`, succeedWith(object{"code": 0.0})),
	)

	It("is quoted nowhere when it is private", func() {
		shop := serve(answering(400, "card 4111"))
		env := shop.env()
		env.Private = true
		result := run(executor.New(httpSpec(`url: "${vars.BASE}/${input.id}"`), env), object{"id": "card"})
		Expect(result).To(failWith(failure.Rejected, "400; the details are withheld because of sensitive fields"))
		Expect(fmt.Sprint(result)).NotTo(ContainSubstring("card"))
	})
})

var _ = Describe("a secret", func() {
	quoted, _ := json.Marshal(token)

	DescribeTable("reaches its backend, and is removed when echoed",
		func(status int, body string) {
			shop := serve(answering(status, body))
			result := run(shop.skill(`url: "${vars.BASE}/${secret.K}?k=${secret.K}", headers: {X-Key: "${secret.K}"}`), nil)
			Expect(shop.received()).To(ConsistOf(And(HaveField("Header", HaveKeyWithValue("X-Key", ConsistOf(token))), HaveField("URI", HaveSuffix(url.QueryEscape(token))))))
			Expect(result.Exchanges[0].Body).To(ContainSubstring("[sec"))
			Expect(fmt.Sprint(result)).NotTo(Or(ContainSubstring("k3y"), ContainSubstring("9x7Q")))
		},
		Entry("raw", 401, "bad key "+token),
		Entry("as a JSON value and key", 200, fmt.Sprintf(`{%s: [%[1]s]}`, quoted)),
		Entry("with other JSON escapes", 500, `"k3y\/+ \"\u00E9<9x7Q"`),
		Entry("URL-encoded", 200, `"`+url.QueryEscape(token)+" "+url.PathEscape(token)+`"`),
		Entry("in a page", 502, html.EscapeString(token)),
		Entry("where the excerpt ends", 400, strings.Repeat("x", 194)+token),
	)

	It("is removed in its parts when it is a whole URL", func() {
		shop := serve(func(w http.ResponseWriter, r *http.Request) {
			http.Error(w, r.URL.Path+" "+r.FormValue("key")+" "+r.Header.Get("Authorization"), http.StatusNotFound)
		})
		env := executor.Environment{Secret: func(string) string { return "http://bot:pw-1@" + shop.host() + "/hook/T0/abc?key=0123456789abcdef" }}
		result := run(executor.New(httpSpec(`url: "${secret.HOOK}"`), env), nil)
		Expect(shop.received()).To(ConsistOf(HaveField("Header", HaveKeyWithValue("Authorization", ConsistOf("Basic Ym90OnB3LTE=")))))
		Expect(result).To(failWith(failure.Rejected))
		Expect(fmt.Sprint(result)).NotTo(MatchRegexp("T0|abc|pw-1|Ym90"))
	})
})

var _ = Describe("a redirect", func() {
	const (
		reading = "auth: {scope: read_only}"
		keyed   = `, headers: {X-Key: "${secret.K}", X-Plain: p}`
	)
	var other *backend
	var declared string
	BeforeEach(func() {
		other = serve(answering(200, `"other"`))
		declared = `, hosts: ["` + other.host() + `"]`
	})
	moving := func(status int, to string) *backend {
		return serve(func(w http.ResponseWriter, r *http.Request) {
			if r.URL.Path == "/orders" {
				http.Redirect(w, r, to, status)
			} else if r.URL.Path != "/moved" {
				http.NotFound(w, r)
			}
		})
	}

	It("within the host keeps a read's method, body and secrets", func() {
		shop := moving(307, "/moved")
		Expect(run(shop.skill(plain+keyed, reading), object{"a": 1.0}).Exchanges).To(HaveExactElements(HaveField("Status", 307), HaveField("Status", 200)))
		Expect(shop.received()[1]).To(And(HaveField("Method", "POST"), HaveField("Body", `{"a":1}`), HaveField("Header", HaveKey("X-Key"))))
	})

	It("to a declared host leaves secrets behind", func() {
		Expect(run(moving(302, other.URL).skill(plain+keyed+declared, reading), nil)).To(succeedWith("other"))
		Expect(other.received()).To(ConsistOf(HaveField("Header", And(HaveKey("X-Plain"), Not(HaveKey("X-Key")), Not(HaveKey("Referer"))))))
	})

	It("is forbidden to another host, or with a secret in its address or body", func() {
		Expect(run(moving(302, other.URL).skill(plain, reading), nil)).To(failWith(failure.Forbidden, other.host()))
		Expect(run(moving(302, other.URL+"?k="+url.QueryEscape(token)).skill(plain+keyed+declared, reading), nil)).To(failWith(failure.Forbidden, "secret"))
		Expect(run(moving(307, other.URL).skill(plain+declared+`, body: "${secret.K}"`, reading), nil)).To(failWith(failure.Forbidden, "secret"))
		Expect(other.received()).To(BeEmpty())
	})

	DescribeTable("never sends a write again",
		func(status int) {
			shop := moving(status, "/moved")
			Expect(write(shop.skill(plain))).To(failWith(failure.Forbidden, "write"))
			Expect(shop.received()).To(HaveLen(1))
		},
		EntryDescription("%d"), Entry(nil, 301), Entry(nil, 302), Entry(nil, 307), Entry(nil, 308),
	)

	It("by 303 fetches the result of a write", func() {
		shop := moving(303, "/moved")
		Expect(write(shop.skill(plain))).To(succeedWith(object{}))
		Expect(shop.received()[1]).To(And(HaveField("Method", "GET"), HaveField("Body", "")))
	})

	It("by 303 leaves a write in doubt when its result cannot be had", func() {
		Expect(write(moving(303, "/missing").skill(plain)).Error.LeavesDoubt()).To(BeTrue())
		other.Close()
		Expect(write(moving(303, other.URL).skill(plain + declared)).Error.LeavesDoubt()).To(BeTrue())
	})

	It("in a loop is given up", func() {
		Expect(run(moving(302, "/orders").skill(plain, reading), nil)).To(failWith(failure.Malformed, "redirects"))
	})
})
