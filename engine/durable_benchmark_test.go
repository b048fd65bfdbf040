package engine_test

import (
	"context"
	"path/filepath"
	"runtime"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/onsi/gomega"

	"github.com/skilldrill/skilldrill/engine"
	"github.com/skilldrill/skilldrill/engine/durable"
	"github.com/skilldrill/skilldrill/engine/journal"
	"github.com/skilldrill/skilldrill/engine/task"
)

// BenchmarkDurableFourSteps submits the same tasks as BenchmarkFourSteps to a worker that runs 64 at once, on SQLite with fsync.
func BenchmarkDurableFourSteps(b *testing.B) {
	gomega.RegisterTestingT(b)
	e := orderProject(b.TempDir()).engine()
	store, err := journal.Open(b.Context(), filepath.Join(b.TempDir(), "tasks.db"))
	gomega.Expect(err).NotTo(gomega.HaveOccurred())
	defer store.Close()
	tasks := &durable.Tasks{Store: store, Engine: func(context.Context, durable.Setting) (*engine.Engine, error) { return e, nil }}
	ctx, stop := context.WithCancel(b.Context())
	defer stop()
	var ended atomic.Int64
	var worker sync.WaitGroup
	b.ReportAllocs()
	b.SetParallelism(max(64/runtime.GOMAXPROCS(0), 1))
	b.ResetTimer()
	worker.Go(func() {
		err := tasks.Work(ctx, 64, func(summary durable.Summary, err error) {
			if err != nil || summary.State != task.Done {
				b.Errorf("a task is %s: %v", summary.State, err)
			}
			if ended.Add(1) == int64(b.N) {
				stop()
			}
		})
		if err != nil {
			b.Error(err)
		}
	})
	b.RunParallel(func(pb *testing.PB) {
		for pb.Next() {
			order, _ := durable.NewOrder(engine.Request{Name: "daily", Input: object{"day": "2030-01-02"}}, durable.Setting{})
			if _, _, err := tasks.Submit(b.Context(), order); err != nil {
				b.Error(err)
				stop()
				return
			}
		}
	})
	worker.Wait()
	b.ReportMetric(float64(b.N)/b.Elapsed().Seconds(), "tasks/s")
}
