package history

import (
	"cmp"
	"slices"
	"strings"

	"github.com/skilldrill/skilldrill/golden/grade"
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
	// Success is over its own skill or workflow cases; nil when it has none.
	Success *stats.Rate `json:"success_rate,omitempty"`
	// Scores are the skill's other rates, such as that of arguments, by the name of their measure.
	Scores map[string]stats.Rate `json:"scores,omitempty"`
}

// TableOf reads the newest runs of a store. With skills given, it keeps only those.
// Records that cannot be read are passed over with a warning.
func TableOf(store record.Store, newest int, skills []string) (*Table, problem.List, error) {
	ids, err := store.IDs()
	if err != nil {
		return nil, nil, err
	}
	table := &Table{Models: []string{}, Rows: []Row{}}
	var warnings problem.List
	rows, columns := map[[3]string]int{}, map[string]string{}
	for _, id := range slices.Backward(ids[:min(newest, len(ids))]) {
		run, err := record.Read(store.Path(id))
		if warnings.Add(problem.Position{}, err); err != nil {
			continue
		}
		table.Runs++
		partial := run.Selection.Partial() || run.Unfinished() != ""
		for _, model := range summary.Of(run) {
			column := columnOf(&model, columns)
			for _, skill := range model.Skills {
				if skill.Cases == 0 || skill.Recall.Total+skill.FalseTriggerRate.Total+skill.Executed.Scored == 0 || len(skills) > 0 && !slices.Contains(skills, skill.Name) {
					continue
				}
				key := [3]string{skill.Name, skill.Version, cmp.Or(skill.Definition, skill.Hash)}
				if _, seen := rows[key]; !seen {
					rows[key] = len(table.Rows)
					table.Rows = append(table.Rows, Row{Skill: skill.Name, Version: skill.Version, Hash: key[2], Cells: map[string]Cell{}})
				}
				unanswered := skill.Unasked.Unknown + skill.Executed.Unknown
				for _, group := range skill.Groups {
					unanswered += group.Unknown
				}
				table.put(&table.Rows[rows[key]], column, Cell{
					Run: run.ID, Partial: partial || unanswered > 0, Accuracy: skill.Recall, FalseTriggers: skill.FalseTriggerRate,
					Success: skill.Success, Scores: otherScores(&model, &skill),
				})
			}
		}
	}
	slices.SortStableFunc(table.Rows, func(a, b Row) int { return cmp.Compare(a.Skill, b.Skill) })
	return table, warnings, nil
}

func otherScores(model *summary.Model, skill *summary.Skill) map[string]stats.Rate {
	scores := map[string]stats.Rate{}
	for _, f := range model.Figures {
		rate := skill.Groups[f.Name].RateOf(f.Measure)
		if f.Title != "" && f.Number == nil && rate.Total > 0 && f.Name != grade.Accuracy && f.Name != grade.FalseTriggers {
			scores[f.Name] = rate
		}
	}
	return scores
}

// columnOf puts a run that asked its model nothing, as most skill cases do not, under that model's latest column.
func columnOf(model *summary.Model, latest map[string]string) string {
	switch served := strings.Join(model.Served, ", "); {
	case served == "":
	case strings.HasSuffix(model.Name, served):
		latest[model.Name] = model.Name
	default:
		latest[model.Name] = model.Name + " (" + served + ")"
	}
	return cmp.Or(latest[model.Name], model.Name)
}

func (t *Table) put(row *Row, model string, cell Cell) {
	if !slices.Contains(t.Models, model) {
		t.Models = append(t.Models, model)
	}
	if older, ok := row.Cells[model]; !ok || older.Partial || !cell.Partial {
		row.Cells[model] = cell
	}
}
