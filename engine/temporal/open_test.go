package temporal_test

import (
	"context"
	"net"
	"net/http"
	"net/http/httptest"
	"sync/atomic"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/skilldrill/skilldrill/engine/temporal"
)

var _ = Describe("connecting", func() {
	It("names the address of a server that is not there", func() {
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		Expect(err).NotTo(HaveOccurred())
		Expect(listener.Close()).To(Succeed())
		address := listener.Addr().String()
		Expect(temporal.Open(context.Background(), temporal.Config{Address: address})).Error().To(MatchError(ContainSubstring("temporal at " + address)))
	})

	Describe("with a key", func() {
		var server *httptest.Server
		var heard *atomic.Value
		BeforeEach(func() {
			heard = &atomic.Value{}
			server = httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				heard.Store(r.Header.Get("Authorization"))
				w.WriteHeader(http.StatusUnauthorized)
			}))
			DeferCleanup(server.Close)
		})
		connect := func(tls bool) error {
			_, err := temporal.Open(context.Background(), temporal.Config{Address: server.Listener.Addr().String(), TLS: tls, APIKey: "made-up"})
			return err
		}

		It("sends it as a bearer token, and keeps it out of the error", func() {
			server.Config.Protocols = &http.Protocols{}
			server.Config.Protocols.SetUnencryptedHTTP2(true)
			server.Start()
			Expect(connect(false)).To(MatchError(Not(ContainSubstring("made-up"))))
			Expect(heard.Load()).To(Equal("Bearer made-up"))
		})

		It("does not send it to a server whose certificate is not trusted", func() {
			server.EnableHTTP2 = true
			server.StartTLS()
			Expect(connect(true)).To(MatchError(ContainSubstring("certificate")))
			Expect(heard.Load()).To(BeNil())
		})
	})
})
