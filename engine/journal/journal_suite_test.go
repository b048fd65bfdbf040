package journal_test

import (
	"context"
	"path/filepath"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/skilldrill/skilldrill/engine/durable"
	"github.com/skilldrill/skilldrill/engine/durable/conformance"
	"github.com/skilldrill/skilldrill/engine/journal"
)

func TestJournal(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "journal")
}

var _ = conformance.DescribeStore("SQLite", func() conformance.Connect {
	path := filepath.Join(GinkgoT().TempDir(), "tasks.db")
	return func() durable.Store {
		store, err := journal.Open(context.Background(), path)
		Expect(err).NotTo(HaveOccurred())
		return store
	}
})
