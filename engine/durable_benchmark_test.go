package engine_test

import (
	"context"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/onsi/gomega"

	"github.com/skilldrill/skilldrill/engine"
	"github.com/skilldrill/skilldrill/engine/durable"
	"github.com/skilldrill/skilldrill/engine/durable/conformance"
	"github.com/skilldrill/skilldrill/engine/journal"
	"github.com/skilldrill/skilldrill/engine/task"
)

// BenchmarkDurableFourSteps runs the same tasks as BenchmarkFourSteps, 64 at once, on SQLite with fsync.
func BenchmarkDurableFourSteps(b *testing.B) {
	gomega.RegisterTestingT(b)
	e := orderProject(b.TempDir()).engine()
	store, err := journal.Open(b.Context(), filepath.Join(b.TempDir(), "tasks.db"))
	gomega.Expect(err).NotTo(gomega.HaveOccurred())
	defer store.Close()
	tasks := &durable.Tasks{Store: store, Engine: func(context.Context, durable.Setting) (*engine.Engine, error) { return e, nil }}
	b.ReportAllocs()
	b.SetParallelism(max(64/runtime.GOMAXPROCS(0), 1))
	b.ResetTimer()
	b.RunParallel(func(pb *testing.PB) {
		for pb.Next() {
			order, _ := durable.NewOrder(engine.Request{Name: "daily", Input: object{"day": "2030-01-02"}}, durable.Setting{})
			if t, err := conformance.Start(b.Context(), tasks, order); err != nil || t.State() != task.Done {
				b.Errorf("the task did not end well: %v", err)
				return
			}
		}
	})
	b.ReportMetric(float64(b.N)/b.Elapsed().Seconds(), "tasks/s")
}
