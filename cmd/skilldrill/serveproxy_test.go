package main

import (
	"html"
	"io"
	"net/http"
	"net/http/cookiejar"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"regexp"
	"strings"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

var _ = Describe("skilldrill serve, behind a TLS proxy,", func() {
	const token, page = "sixteen characters or more", "/tasks/stored/t1"
	var (
		s       *runningServer
		proxy   *httptest.Server
		client  *http.Client
		cookies chan string // that the server has set
	)
	// visit acts as a browser does: it follows redirects, keeps cookies, and posts if there is a form.
	visit := func(path string, form url.Values) (int, string) {
		GinkgoHelper()
		request, err := http.NewRequest(http.MethodGet, proxy.URL+path, strings.NewReader(form.Encode()))
		Expect(err).NotTo(HaveOccurred())
		if request.Header.Set("Accept", "text/html"); form != nil {
			request.Method = http.MethodPost
			request.Header.Set("Origin", proxy.URL)
			request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
		}
		response, err := client.Do(request)
		Expect(err).NotTo(HaveOccurred())
		defer response.Body.Close()
		body, err := io.ReadAll(response.Body)
		Expect(err).NotTo(HaveOccurred())
		return response.StatusCode, string(body)
	}
	hiddenFields := func(body string) url.Values {
		form := url.Values{}
		for _, field := range regexp.MustCompile(`type="hidden" name="(\w+)" value="([^"]*)"`).FindAllStringSubmatch(body, -1) {
			form.Set(field[1], html.UnescapeString(field[2]))
		}
		return form
	}
	signIn := func(login string) string {
		GinkgoHelper()
		form := hiddenFields(login)
		form.Set("token", token)
		status, body := visit("/login", form)
		Expect(status).To(Equal(http.StatusOK))
		return body
	}
	stored := func() apiReply { return s.send("GET", apiTasks+"/t1?wait=30s", "", "Authorization", "Bearer "+token) }
	var approval url.Values
	BeforeEach(func() {
		w := newWorkspace()
		w.env[tokenVariable] = token
		writeGreet("1.0.0")
		write("workflows/ask.yaml", "{name: ask, steps: [{id: sure, approval: Really?}]}")
		w.skilldrill("task", "start", "ask", "--id", "t1")
		s = w.serve()
		behind, err := url.Parse(s.address)
		Expect(err).NotTo(HaveOccurred())
		forward := httputil.NewSingleHostReverseProxy(behind)
		cookies = make(chan string, 10)
		forward.ModifyResponse = func(response *http.Response) error {
			for _, cookie := range response.Header.Values("Set-Cookie") {
				cookies <- cookie
			}
			return nil
		}
		proxy = httptest.NewTLSServer(forward)
		DeferCleanup(proxy.Close)
		client = proxy.Client()
		client.Jar, _ = cookiejar.New(nil)
		status, login := visit(page, nil)
		Expect(status).To(Equal(http.StatusUnauthorized))
		approval = hiddenFields(signIn(login))
		approval["answer"], approval["by"], approval["note"] = []string{"approve"}, []string{"Ada"}, []string{"typed with care"}
	})

	It("takes a form, with a cookie that is never sent without TLS", func() {
		Expect(cookies).To(Receive(contain("Secure", "HttpOnly")))
		status, _ := visit(page+"/answer", approval)
		Expect(status).To(Equal(http.StatusOK))
		Expect(stored()).To(beTask(200, "DONE"))
	})

	It("records no answer once the cookie has expired, says so, and hands the form back", func() {
		s.ahead.Store(int64(12*time.Hour + time.Second))
		status, login := visit(page+"/answer", approval)
		Expect(status).To(Equal(http.StatusUnauthorized))
		Expect(login).To(ContainSubstring("nothing was changed"))
		Expect(signIn(login)).To(contain("Nothing was changed", "Really?", `value="typed with care"`))
		Expect(stored()).To(And(beTask(200, "HUMAN_APPROVAL"), HaveField("Acts", BeEmpty())))
		_, again := visit(page, nil)
		Expect(again).NotTo(ContainSubstring("typed with care"))
	})

	It("refuses a copy of the cookie after signing out", func() {
		address, _ := url.Parse(proxy.URL)
		copied := client.Jar.Cookies(address)[0].String()
		Expect(s.send("GET", page, "", "Cookie", copied).Status).To(Equal(http.StatusOK))
		visit("/logout", url.Values{})
		Expect(s.send("GET", page, "", "Cookie", copied).Status).To(Equal(http.StatusUnauthorized))
	})
})
