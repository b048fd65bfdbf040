package guard_test

import (
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/skilldrill/skilldrill/cmd/skilldrill/server/guard"
)

const token = "sixteen-or-more-letters"

var _ = Describe("the guard", func() {
	var now time.Time
	guarded := func(token string, hosts ...string) http.Handler {
		now = time.Unix(1_700_000_000, 0)
		g, err := guard.New(guard.Settings{Address: "127.0.0.1:7357", Token: token, Hosts: hosts, Now: func() time.Time { return now }})
		Expect(err).NotTo(HaveOccurred())
		return g.Wrap(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusTeapot) }))
	}
	send := func(handler http.Handler, method, target, body string, headers ...string) *httptest.ResponseRecorder {
		request, response := httptest.NewRequest(method, "http://"+target, strings.NewReader(body)), httptest.NewRecorder()
		for i := 0; i < len(headers); i += 2 {
			request.Header.Set(headers[i], headers[i+1])
		}
		handler.ServeHTTP(response, request)
		return response
	}
	signIn := func(handler http.Handler, token, next string) *httptest.ResponseRecorder {
		return send(handler, "POST", "localhost/login", url.Values{"token": {token}, "next": {next}}.Encode(), "Content-Type", "application/x-www-form-urlencoded")
	}

	DescribeTable("refuses settings",
		func(settings guard.Settings, why string) {
			Expect(guard.New(settings)).Error().To(MatchError(ContainSubstring(why)))
		},
		Entry("every interface with no token", guard.Settings{Address: ":80"}, "needs a token"),
		Entry("another address with no token", guard.Settings{Address: "0.0.0.0:80"}, "needs a token"),
		Entry("another name with no token", guard.Settings{Address: "127.0.0.1:80", Hosts: []string{"drills.test"}}, "needs a token"),
		Entry("a short token", guard.Settings{Address: ":80", Token: "short"}, "at least 16"),
		Entry("no port", guard.Settings{Address: "8080"}, "not HOST:PORT"),
	)

	DescribeTable("with no token",
		func(status int, method, target string, headers ...string) {
			Expect(send(guarded(""), method, target, "", headers...)).To(And(HaveHTTPStatus(status),
				HaveHTTPHeaderWithValue("Content-Security-Policy", And(HavePrefix("default-src 'none'"), Not(ContainSubstring("unsafe"))))))
		},
		Entry("answers to localhost", 418, "GET", "LOCALHOST:7357/"),
		Entry("answers to IPv6 loopback", 418, "GET", "[::1]:7357/"),
		Entry("refuses a foreign name", 403, "GET", "other.test:7357/"),
		Entry("refuses a name that only begins well", 403, "GET", "127.0.0.1.other.test/"),
		Entry("takes its own forms", 418, "POST", "localhost:7357/", "Origin", "http://localhost:7357"),
		Entry("refuses a form from another port", 403, "POST", "localhost:7357/", "Origin", "http://localhost:3000"),
		Entry("refuses another site's form", 403, "POST", "localhost/", "Sec-Fetch-Site", "cross-site", "Sec-Fetch-Dest", "document"),
		Entry("refuses another site's script", 403, "GET", "localhost/", "Sec-Fetch-Site", "cross-site", "Sec-Fetch-Dest", "script"),
		Entry("lets a link be followed", 418, "GET", "localhost/", "Sec-Fetch-Site", "cross-site", "Sec-Fetch-Dest", "document"),
	)

	DescribeTable("with a token",
		func(status int, target string, headers ...string) {
			Expect(send(guarded(token, "drills.test"), "GET", target, "", headers...)).To(HaveHTTPStatus(status))
		},
		Entry("asks for it even on loopback", 401, "localhost/"),
		Entry("takes it as a bearer token", 418, "drills.test/", "Authorization", "Bearer "+token),
		Entry("refuses another", 401, "localhost/", "Authorization", "Bearer "+token+"x"),
		Entry("never reads it from an address", 401, "localhost/login?token="+token),
		Entry("refuses a made-up session", 401, "localhost/", "Cookie", "skilldrill-7357=9999999999.00"),
		Entry("still refuses a foreign name", 403, "other.test/", "Authorization", "Bearer "+token),
	)

	It("trades the token for a session that ends", func() {
		handler := guarded(token)
		Expect(signIn(handler, "wrong", "/")).To(And(HaveHTTPStatus(401), HaveHTTPHeaderWithValue("Set-Cookie", "")))
		response := signIn(handler, token, "/tasks/cases")
		Expect(response).To(HaveHTTPHeaderWithValue("Location", "/tasks/cases"))
		Expect(response).To(HaveHTTPHeaderWithValue("Set-Cookie", And(ContainSubstring("HttpOnly"), Not(ContainSubstring(token)))))
		cookie, _, _ := strings.Cut(response.Header().Get("Set-Cookie"), ";")
		Expect(send(handler, "POST", "localhost/", "", "Cookie", cookie)).To(HaveHTTPStatus(418))
		now = now.Add(13 * time.Hour)
		Expect(send(handler, "GET", "localhost/", "", "Cookie", cookie)).To(HaveHTTPStatus(401))
	})

	It("sends nobody to another site after signing in", func() {
		for _, next := range []string{"//other.test", `/\other.test`, "https://other.test", "/\t/other.test"} {
			Expect(signIn(guarded(token), token, next)).To(HaveHTTPHeaderWithValue("Location", "/"))
		}
	})
})
