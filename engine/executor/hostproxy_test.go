//go:build unix

package executor_test

import (
	"fmt"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/skilldrill/skilldrill/engine/executor"
	"github.com/skilldrill/skilldrill/engine/failure"
	"github.com/skilldrill/skilldrill/engine/sandbox/sandboxtest"
)

var _ = Describe("a program that lists its hosts", func() {
	const (
		fetch  = `import urllib.request as u; print(u.urlopen("http://" + host + "/a?b=1;c").read().decode())`
		tunnel = `import http.client as h, os; c = h.HTTPConnection(os.environ["https_proxy"][7:]); c.set_tunnel(host); ` +
			`c.request("GET", "/a?b=1;c"); print(c.getresponse().read().decode())`
	)
	var named, other *backend
	reach := func(code, host string) executor.Result {
		code = fmt.Sprintf("host = %q; %s", host, code)
		spec := specOf(fmt.Sprintf(`executor: {command: {run: [python3, -c, %q], hosts: ["${vars.BASE}"]}}`, code))
		return run(executor.New(spec, named.env()), nil)
	}
	BeforeEach(func() {
		sandboxtest.RequireConfinement()
		sandboxtest.Require("python3")
		named, other = serve(answering(200, `{"ok": true}`)), serve(answering(200, "{}"))
	})

	DescribeTable("reaches those and no other", func(code string) {
		Expect(reach(code, named.host())).To(succeedWith(object{"ok": true}))
		Expect(reach(code, other.host())).To(failWith(failure.Forbidden, "not under hosts: "+other.host()))
		samePort := strings.Replace(named.host(), "127.0.0.1", "localhost", 1)
		Expect(reach(code, samePort)).To(failWith(failure.Forbidden, "not under hosts: "+samePort))
		Expect(named.received()).To(ConsistOf(HaveField("URI", "/a?b=1;c")))
		Expect(other.received()).To(BeEmpty())
	}, Entry("by plain HTTP", fetch), Entry("through a tunnel, as for HTTPS", tunnel))

	It("has no way around the proxy, and no UDP", func() {
		direct := `import http.client as h; h.HTTPConnection(host).request("GET", "/")`
		Expect(reach(direct, named.host())).To(failWith(failure.Forbidden, "Permission denied"))
		Expect(reach("import socket as s; s.socket(s.AF_INET, s.SOCK_DGRAM)", "")).To(failWith(failure.Forbidden))
		Expect(named.received()).To(BeEmpty())
	})

	DescribeTable("is refused where the list would not hold", func(settings, line, why string) {
		_, problems := executor.Parse(skillWith(line, "executor: {python: {"+settings+"}}"))
		Expect(problems.Err()).To(MatchError(ContainSubstring(why)))
	},
		Entry(nil, `hosts: ["localhost:1"], network: true`, "", "not both"),
		Entry(nil, `hosts: ["localhost:1"]`, "auth: {scope: write}", "not confined"),
		Entry(nil, `hosts: ["*.localhost:1"]`, "", "in full"),
	)
})
