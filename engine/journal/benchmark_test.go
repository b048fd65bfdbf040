package journal_test

import (
	"fmt"
	"path/filepath"
	"testing"

	"github.com/onsi/gomega"

	"github.com/skilldrill/skilldrill/engine/durable"
	"github.com/skilldrill/skilldrill/engine/durable/conformance"
	"github.com/skilldrill/skilldrill/engine/journal"
	"github.com/skilldrill/skilldrill/engine/task"
)

// BenchmarkList opens a store of 100,000 tasks and lists 50. The rows are copies of one real four-step task's.
func BenchmarkList(b *testing.B) {
	gomega.RegisterTestingT(b)
	path := filepath.Join(b.TempDir(), "tasks.db")
	store, err := journal.Open(b.Context(), path)
	gomega.Expect(err).NotTo(gomega.HaveOccurred())
	tasks := conformance.NewProject(b.TempDir()).Workflow("main", `- {id: a, skill: echo}`, `- {id: b, skill: echo}`, `- {id: c, skill: echo}`, `- {id: d, skill: send}`).On(store)
	gomega.Expect(conformance.Start(b.Context(), tasks, order("first", "main", nil))).To(beIn(task.Done))
	gomega.Expect(store.Exec(`
		WITH RECURSIVE count(i) AS (SELECT 2 UNION ALL SELECT i + 1 FROM count WHERE i < 100000),
		copies AS (SELECT 't' || i AS id, CASE WHEN i < 100 THEN 'HUMAN_APPROVAL' WHEN i % 20 = 1 THEN 'FAILED' ELSE 'DONE' END AS state, iif(i % 1000 = 0, 'rare', 'main') AS workflow FROM count)
		INSERT INTO tasks (id, state, workflow, updated, least_entries, owner, summary)
		SELECT c.id, c.state, c.workflow, updated, least_entries, '', json_set(summary, '$.id', c.id, '$.state', c.state, '$.workflow', c.workflow)
		FROM copies c, (SELECT * FROM tasks WHERE n = 1)`)).To(gomega.Succeed())
	gomega.Expect(store.Close()).To(gomega.Succeed())
	done, waiting := task.Done, task.HumanApproval
	for _, query := range []durable.Query{
		{},
		{States: []task.StateName{done}},
		{States: []task.StateName{waiting}},
		{States: []task.StateName{done, task.Failed}},
		{Workflow: "rare"},
		{Workflow: "main"},
		{States: []task.StateName{done}, Workflow: "rare"},
		{States: []task.StateName{waiting}, Workflow: "main"},
		{States: []task.StateName{waiting, task.Cancelled}, Workflow: "main"},
		{States: []task.StateName{done}, Workflow: "none"},
	} {
		query.Limit = 50
		b.Run(fmt.Sprint(query.States, query.Workflow), func(b *testing.B) {
			for b.Loop() {
				store, err := journal.Open(b.Context(), path)
				gomega.Expect(err).NotTo(gomega.HaveOccurred())
				gomega.Expect(store.List(b.Context(), query)).To(gomega.HaveLen(map[bool]int{true: 50}[query.Workflow != "none"]))
				gomega.Expect(store.Close()).To(gomega.Succeed())
			}
		})
	}
}
