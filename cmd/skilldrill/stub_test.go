package main

import (
	"context"
	"encoding/json"
	"io"
	"net/http"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/gbytes"

	"github.com/skilldrill/skilldrill/faults"
)

var _ = Describe("skilldrill stub", func() {
	It("serves the project's stubs on loopback with faults, shows its ledger, and ends well on Ctrl-C", func() {
		newStore()
		write("stubs.yaml", "routes: [{skill: place_order, method: POST, path: /orders, replies: [{json: {id: a}}]}]")
		ctx, interrupt := context.WithCancel(context.Background())
		DeferCleanup(interrupt)
		stdout, code := gbytes.NewBuffer(), make(chan int, 1)
		go func() {
			code <- execute(ctx, []string{"stub", "--fault", "server_error"}, &world{stdout: stdout, stderr: io.Discard, getenv: func(string) string { return "" }})
		}()
		Eventually(stdout).Should(gbytes.Say(`^http://127\.0\.0\.1:\d+\nledger: http://127\.0\.0\.1:\d+\n`))
		words := strings.Fields(string(stdout.Contents()))

		for _, status := range []int{503, 200, 200} {
			response, err := http.Post(words[0]+"/orders", "application/json", strings.NewReader("{}"))
			Expect(err).NotTo(HaveOccurred())
			Expect(response).To(HaveHTTPStatus(status))
			Expect(response.Body.Close()).To(Succeed())
		}
		response, err := http.Get(words[2])
		Expect(err).NotTo(HaveOccurred())
		defer response.Body.Close()
		var ledger faults.Ledger
		Expect(json.NewDecoder(response.Body).Decode(&ledger)).To(Succeed())
		Expect(ledger).To(And(HaveField("Requests", 3), HaveField("Landed", 2), HaveField("Doubled", 1)))

		interrupt()
		Eventually(code).Should(Receive(Equal(exitPass)))
	})

	It("refuses a stub file with a mistake", func() {
		w := newWorkspace()
		write("mine.yaml", "routes: [{path: /orders}]")
		Expect(w.skilldrill("stub", "--stubs", "mine.yaml")).To(beRefused("mine.yaml:1"))
	})
})
