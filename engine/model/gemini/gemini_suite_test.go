package gemini_test

import (
	"context"
	"io"
	"net/http"
	"net/http/httptest"
	"testing"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/skilldrill/skilldrill/engine/model"
	"github.com/skilldrill/skilldrill/engine/model/gemini"
	"github.com/skilldrill/skilldrill/engine/model/providers"
)

func TestGemini(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "gemini")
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
	e.config.ID, e.config.API, e.config.BaseURL = "m", gemini.API, server.URL
	client, err := providers.NewClient(e.config, e.tools, "", time.Minute)
	Expect(err).NotTo(HaveOccurred())
	return client.Ask(context.Background(), question)
}
