package anthropic_test

import (
	"context"
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"testing"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/skilldrill/skilldrill/engine/model"
	"github.com/skilldrill/skilldrill/engine/model/anthropic"
	"github.com/skilldrill/skilldrill/engine/model/providers"
)

func TestAnthropic(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "anthropic")
}

// endpoint gives one reply to every request, and keeps the last request's body.
type endpoint struct {
	config model.Config
	tools  []model.Tool
	status int
	reply  string
	sent   []byte
}

func (e *endpoint) ask(question model.Question) (model.Reply, error) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		e.sent, _ = io.ReadAll(r.Body)
		w.WriteHeader(max(e.status, http.StatusOK))
		_, _ = io.WriteString(w, e.reply)
	}))
	defer server.Close()
	e.config.ID, e.config.API, e.config.BaseURL = "m", anthropic.API, server.URL
	client, err := providers.NewClient(e.config, e.tools, "", time.Minute)
	Expect(err).NotTo(HaveOccurred())
	return client.Ask(context.Background(), question)
}

func (e *endpoint) field(name string) []byte {
	var fields model.Keywords
	Expect(json.Unmarshal(e.sent, &fields)).To(Succeed())
	return fields[name]
}
