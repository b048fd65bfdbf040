//go:build unix

package executor_test

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"sync"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/skilldrill/skilldrill/engine/executor"
	"github.com/skilldrill/skilldrill/engine/failure"
	"github.com/skilldrill/skilldrill/engine/mcp/mcptest"
)

var _ = Describe("a credential that has expired", func() {
	const signed = plain + `, headers: {Authorization: "${secret.TOKEN}"}`
	var shop *backend
	var env executor.Environment
	var now time.Time
	refreshWith := func(script string) {
		env.Credentials.Commands = map[string][]string{"TOKEN": {"sh", "-c", "printf x >> runs; " + script}}
	}
	runs := func() int {
		marks, _ := os.ReadFile(filepath.Join(env.Credentials.Dir, "runs"))
		return len(marks)
	}
	BeforeEach(func() {
		shop = serve(func(w http.ResponseWriter, r *http.Request) {
			if r.Header.Get("Authorization") != "brand-new-value" {
				w.WriteHeader(http.StatusUnauthorized)
			}
			fmt.Fprintf(w, `{"echo": %q}`, r.Header.Get("Authorization"))
		})
		env, now = shop.env(), time.Now()
		env.Credentials = &executor.Credentials{Dir: GinkgoT().TempDir(), Now: func() time.Time { return now }}
		refreshWith("echo brand-new-value")
	})

	It("is renewed, kept secret, and the write sent again under its key", func() {
		result := write(executor.New(httpSpec(signed), env))
		Expect(result).To(succeedWith(object{"echo": "[secret]"}))
		Expect(fmt.Sprint(result.Exchanges)).To(And(ContainSubstring("refresh TOKEN"), Not(ContainSubstring("brand-new"))))
		Expect(shop.received()).To(And(HaveLen(2), HaveEach(HaveField("Header", HaveKeyWithValue("Idempotency-Key", ConsistOf("key-1"))))))
	})

	It("is renewed once for many calls at once", func() {
		var calls sync.WaitGroup
		subject, results := executor.New(httpSpec(signed), env), make([]executor.Result, 20)
		for i := range results {
			calls.Go(func() { results[i] = write(subject) })
		}
		calls.Wait()
		Expect(results).To(HaveEach(HaveField("Error", BeNil())))
		Expect(runs()).To(Equal(1))
	})

	It("is not renewed again at once when the new one is refused too", func() {
		refreshWith("echo just-as-useless")
		subject := executor.New(httpSpec(signed), env)
		Expect([]executor.Result{write(subject), write(subject)}).To(HaveEach(failWith(failure.CredentialsRefused)))
		Expect([]int{runs(), len(shop.received())}).To(Equal([]int{1, 3}))
		now = now.Add(time.Minute)
		refreshWith("echo brand-new-value")
		Expect(write(subject).Error).To(BeNil())
	})

	DescribeTable("stays refused when the command fails", func(script, why string) {
		refreshWith(script)
		result := write(executor.New(httpSpec(signed), env))
		Expect(result).To(failWith(failure.CredentialsRefused, "TOKEN was not refreshed", why))
		Expect(result.Error.Message).NotTo(ContainSubstring("brand-new"))
		Expect(shop.received()).To(HaveLen(1))
	},
		Entry(nil, "echo brand-new-value; exit 3", "exit status 3"),
		Entry(nil, "echo signing in; echo brand-new-value", "on one line"),
		Entry(nil, ":", "on one line"),
	)

	It("is renewed for an MCP server", func() {
		honest := mcptest.Handler(nil)
		server := serve(func(w http.ResponseWriter, r *http.Request) {
			if r.Header.Get("Authorization") != "brand-new-value" {
				w.WriteHeader(http.StatusUnauthorized)
				return
			}
			honest.ServeHTTP(w, r)
		})
		env.MCP = &executor.MCPServers{}
		DeferCleanup(env.MCP.Close)
		spec := specOf(`executor: {mcp: {tool: echo, server: {url: "` + server.URL + `", headers: {Authorization: "${secret.TOKEN}"}}}}`)
		Expect(write(executor.New(spec, env)).Error).To(BeNil())
		Expect(runs()).To(Equal(1))
	})

	It("is not renewed for a stub", func() {
		env.Stub, _ = url.Parse(shop.URL)
		Expect(write(executor.New(httpSpec(signed), env))).To(failWith(failure.CredentialsRefused))
		Expect(runs()).To(BeZero())
	})

	It("does not start a program that writes a second time, but its next attempt has the new value", func() {
		script := `[ "$TOKEN" = brand-new-value ] && echo {} || echo '{"status":"error","error":{"kind":"credentials_refused"}}'`
		subject := executor.New(specOf("auth: {scope: write}", fmt.Sprintf("executor: {command: {run: [sh, -c, %q], env: [TOKEN]}}", script)), env)
		Expect(write(subject)).To(failWith(failure.CredentialsRefused))
		Expect(subject.Execute(context.Background(), executor.Call{Attempt: 2}).Error).To(BeNil())
	})
})
