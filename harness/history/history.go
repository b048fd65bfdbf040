// Package history lays stored runs out as each skill version against each model version.
package history

import (
	"cmp"
	"slices"
	"strings"

	"github.com/skilldrill/skilldrill/harness/record"
	"github.com/skilldrill/skilldrill/harness/stats"
	"github.com/skilldrill/skilldrill/harness/summary"
	"github.com/skilldrill/skilldrill/internal/problem"
)

// Table has a row for each version of each skill, and a column for each model as it was served.
type Table struct {
	Runs   int      `json:"runs"`
	Models []string `json:"models"` // oldest first
	Rows   []Row    `json:"skills"` // by name, then oldest first
}

// Row is one version of a skill. An edit makes a new one, even if the version number stayed.
type Row struct {
	Skill   string          `json:"skill"`
	Version string          `json:"version,omitempty"`
	Hash    string          `json:"hash"`
	Cells   map[string]Cell `json:"results"` // by model
}

// Cell is from the newest run that measured the pair, preferring whole runs to partial ones.
type Cell struct {
	Run           string     `json:"run"`
	Partial       bool       `json:"partial,omitempty"` // cases were left out, or gave no answer
	Accuracy      stats.Rate `json:"accuracy"`
	FalseTriggers stats.Rate `json:"false_trigger_rate"`
}

// Of reads the newest runs of a store. With skills given, it keeps only those.
// Records that cannot be read are passed over with a warning.
func Of(store record.Store, newest int, skills []string) (*Table, problem.List, error) {
	ids, err := store.IDs()
	if err != nil {
		return nil, nil, err
	}
	table := &Table{Models: []string{}, Rows: []Row{}}
	var warnings problem.List
	rows := map[[3]string]int{}
	for _, id := range slices.Backward(ids[:min(newest, len(ids))]) {
		run, err := record.Read(store.Path(id))
		if warnings.Add(problem.Position{}, err); err != nil {
			continue
		}
		table.Runs++
		partial := run.Selection.Partial() || run.Unfinished() != ""
		for _, model := range summary.Of(run) {
			column := model.Name
			if served := strings.Join(model.Served, ", "); served != "" && !strings.HasSuffix(column, served) {
				column += " (" + served + ")"
			}
			for _, skill := range model.Skills {
				if skill.Cases == 0 || skill.Recall.Total+skill.FalseTriggerRate.Total == 0 || len(skills) > 0 && !slices.Contains(skills, skill.Name) {
					continue
				}
				key := [3]string{skill.Name, skill.Version, skill.Hash}
				if _, seen := rows[key]; !seen {
					rows[key] = len(table.Rows)
					table.Rows = append(table.Rows, Row{Skill: skill.Name, Version: skill.Version, Hash: skill.Hash, Cells: map[string]Cell{}})
				}
				unanswered := skill.Positives.Unknown + skill.Forbidden.Unknown + skill.Unasked.Unknown
				table.put(&table.Rows[rows[key]], column, Cell{Run: run.ID, Partial: partial || unanswered > 0, Accuracy: skill.Recall, FalseTriggers: skill.FalseTriggerRate})
			}
		}
	}
	slices.SortStableFunc(table.Rows, func(a, b Row) int { return cmp.Compare(a.Skill, b.Skill) })
	return table, warnings, nil
}

func (t *Table) put(row *Row, model string, cell Cell) {
	if !slices.Contains(t.Models, model) {
		t.Models = append(t.Models, model)
	}
	if older, ok := row.Cells[model]; !ok || older.Partial || !cell.Partial {
		row.Cells[model] = cell
	}
}
