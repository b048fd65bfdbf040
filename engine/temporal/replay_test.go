package temporal_test

import (
	"log/slog"
	"os"
	"path/filepath"
	"regexp"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"go.temporal.io/api/enums/v1"
	"go.temporal.io/api/history/v1"
	"go.temporal.io/api/temporalproto"
	"go.temporal.io/sdk/log"
	"go.temporal.io/sdk/worker"

	"github.com/skilldrill/skilldrill/engine/temporal"
)

// The histories stand for tasks that are waiting on users' servers, so one is added, and never rewritten.
var _ = DescribeTable("the workflows replay a history that an earlier build wrote", func(name string) {
	replayer := worker.NewWorkflowReplayer()
	temporal.RegisterWorkflows(replayer)
	quiet := log.NewStructuredLogger(slog.New(slog.DiscardHandler))
	Expect(replayer.ReplayWorkflowHistoryFromJSONFile(quiet, filepath.Join("testdata", name+".json"))).To(Succeed())
},
	Entry("of a task that had trouble, was approved, and was cancelled while it ran", "task"),
	Entry("of a lock's queue", "locks"),
)

// workerNames hold the name of the machine.
var workerNames = regexp.MustCompile(`"(\d+@[^"]*|[^":]+:[0-9a-f-]{36})"`)

// keepHistory writes a history that testdata lacks, when snapshots are being updated.
func (w *world) keepHistory(name, workflowID string) {
	path := filepath.Join("testdata", name+".json")
	if _, err := os.Stat(path); err == nil || os.Getenv("UPDATE_SNAPSHOTS") == "" {
		return
	}
	var whole history.History
	for events := w.store.Client().GetWorkflowHistory(w.ctx, workflowID, "", false, enums.HISTORY_EVENT_FILTER_TYPE_ALL_EVENT); events.HasNext(); {
		event, err := events.Next()
		Expect(err).NotTo(HaveOccurred())
		whole.Events = append(whole.Events, event)
	}
	text, err := temporalproto.CustomJSONMarshalOptions{}.Marshal(&whole)
	Expect(err).NotTo(HaveOccurred())
	Expect(os.WriteFile(path, workerNames.ReplaceAll(text, []byte(`"worker"`)), 0o644)).To(Succeed())
}
