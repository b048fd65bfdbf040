package journal

import (
	"cmp"
	"context"
	"database/sql"
	"encoding/json"
	"fmt"
	"hash/crc32"
	"strings"

	"github.com/skilldrill/skilldrill/engine/durable"
	"github.com/skilldrill/skilldrill/engine/task"
)

// An entry's place is its task's number and then its own, so that a journal is one range of the table.
const (
	entryBits   = 24
	mostEntries = 1 << entryBits
)

// row is a task as the table has it.
type row struct {
	durable.Summary
	n, leastEntries  int64
	owner, interrupt string
	damaged          bool // only its id, state and workflow are known
}

const rowColumns = `SELECT id, state, workflow, n, least_entries, owner, interrupt, trouble, summary FROM tasks `

func (s *Store) rows(ctx context.Context, from querier, rest string, args ...any) (found []row, err error) {
	err = each(ctx, from, func(rows *sql.Rows) error {
		var r row
		var id, state, workflow, trouble string
		var summary sql.RawBytes
		if err := rows.Scan(&id, &state, &workflow, &r.n, &r.leastEntries, &r.owner, &r.interrupt, &trouble, &summary); err != nil {
			return err
		}
		if r.damaged = json.Unmarshal(summary, &r.Summary) != nil || r.ID != id || string(r.State) != state; r.damaged {
			r.Summary, trouble = durable.Summary{ID: id, State: task.StateName(state), Workflow: workflow}, s.explain(errDamaged).Error()
		}
		r.Trouble, r.Running = trouble, s.running(r.ID, r.owner)
		found = append(found, r)
		return nil
	}, rowColumns+rest, args...)
	return found, err
}

func (s *Store) row(ctx context.Context, from querier, id string) (row, error) {
	found, err := s.rows(ctx, from, `WHERE id = ?`, id)
	switch {
	case err != nil:
		return row{}, err
	case len(found) == 0:
		return row{}, refusal{durable.ErrUnknown}
	case found[0].damaged:
		return row{}, refusal{errDamaged}
	default:
		return found[0], nil
	}
}

func entriesOf(ctx context.Context, from querier, r row) (bodies [][]byte, err error) {
	err = each(ctx, from, func(rows *sql.Rows) error {
		var place int64
		var checksum uint32
		var body []byte
		if err := rows.Scan(&place, &checksum, &body); err != nil {
			return err
		}
		if place != r.n<<entryBits+int64(len(bodies)) || checksum != crc32.ChecksumIEEE(body) {
			return errDamaged
		}
		bodies = append(bodies, body)
		return nil
	}, `SELECT place, checksum, body FROM entries WHERE place >= ? AND place < ? ORDER BY place`, r.n<<entryBits, (r.n+1)<<entryBits)
	if err == nil && int64(len(bodies)) < r.leastEntries {
		err = errDamaged
	}
	return bodies, err
}

// Read is durable.Store's.
func (s *Store) Read(ctx context.Context, id string) (*durable.Stored, error) {
	snapshot, err := s.readers.BeginTx(ctx, nil)
	if err != nil {
		return nil, s.explain(err)
	}
	defer snapshot.Rollback() //nolint:errcheck // it only read
	r, err := s.row(ctx, snapshot, id)
	if err != nil {
		return nil, s.explain(err)
	}
	bodies, err := entriesOf(ctx, snapshot, r)
	return &durable.Stored{Summary: r.Summary, Entries: bodies}, s.explain(err)
}

// List is durable.Store's.
func (s *Store) List(ctx context.Context, query durable.Query) ([]durable.Summary, error) {
	conditions, args := []string{"true"}, []any{}
	if len(query.States) > 0 {
		conditions = append(conditions, "state IN (?"+strings.Repeat(",?", len(query.States)-1)+")")
		for _, state := range query.States {
			args = append(args, string(state))
		}
	}
	if query.Workflow != "" {
		conditions, args = append(conditions, "workflow = ?"), append(args, query.Workflow)
	}
	if query.InDoubt { // a quote within a value is escaped, so this finds only the key
		conditions = append(conditions, `instr(summary, '"in_doubt":') > 0`)
	}
	// The inner query needs only an index, so no summary is read but those that are returned.
	found, err := s.rows(ctx, s.readers, `WHERE n IN (SELECT n FROM tasks WHERE `+strings.Join(conditions, " AND ")+` ORDER BY n DESC LIMIT ?) ORDER BY n DESC`, append(args, cmp.Or(query.Limit, -1))...)
	summaries := make([]durable.Summary, len(found))
	for i := range found {
		summaries[i] = found[i].Summary
	}
	return summaries, s.explain(err)
}

// Create is durable.Store's.
func (s *Store) Create(_ context.Context, first durable.Commit) error {
	defer s.signal()
	summary := encode(first.Summary)
	return s.write(func(tx *tx) error {
		n, err := tx.insertTask(first.Summary, summary)
		if err != nil {
			return err
		}
		return tx.insertEntry(n, 0, first.Body)
	})
}

func encode(summary durable.Summary) string {
	text, _ := json.Marshal(summary) // plain data
	return string(text)
}

func (t *tx) insertTask(summary durable.Summary, encoded string) (n int64, err error) {
	result, err := t.exec(`INSERT INTO tasks (id, state, workflow, updated, least_entries, owner, summary) VALUES (?, ?, ?, ?, 1, '', ?) ON CONFLICT (id) DO NOTHING`,
		summary.ID, string(summary.State), summary.Workflow, summary.Updated.UnixMilli(), encoded)
	if err != nil {
		return 0, err
	}
	if added, _ := result.RowsAffected(); added == 0 {
		return 0, refusal{durable.ErrExists}
	}
	return result.LastInsertId()
}

func (t *tx) insertEntry(n int64, seen int, body []byte) error {
	if seen >= mostEntries {
		return refusal{fmt.Errorf("the task's journal has reached the limit of %d entries", mostEntries)}
	}
	result, err := t.exec(`INSERT INTO entries (place, checksum, body) VALUES (?, ?, ?) ON CONFLICT DO NOTHING`, n<<entryBits+int64(seen), int64(crc32.ChecksumIEEE(body)), body)
	if err != nil {
		return err
	}
	if added, _ := result.RowsAffected(); added == 0 {
		return refusal{durable.ErrChanged}
	}
	return nil
}

// updateTask also frees the locks of a task that has come to rest.
func (t *tx) updateTask(n int64, summary durable.Summary, encoded string, entries int, owner string) error {
	if !summary.Runnable() {
		owner = ""
	}
	_, err := t.exec(`UPDATE tasks SET state = ?1, updated = ?2, least_entries = ?3, owner = ?4, summary = ?5, trouble = '', interrupt = iif(?6, '', interrupt), workflow = ?7 WHERE n = ?8`,
		string(summary.State), summary.Updated.UnixMilli(), entries, owner, encoded, summary.State.Ended(), summary.Workflow, n)
	if err == nil && !summary.Runnable() {
		_, err = t.exec(`DELETE FROM locks WHERE task = ?`, n)
	}
	return err
}

// Amend is durable.Store's.
func (s *Store) Amend(ctx context.Context, seen int, commit durable.Commit) error {
	defer s.signal()
	return s.write(func(tx *tx) error {
		r, err := s.row(ctx, tx, commit.Summary.ID)
		if err != nil {
			return err
		} else if r.Running {
			return refusal{durable.ErrRunning}
		}
		if err := tx.insertEntry(r.n, seen, commit.Body); err != nil {
			return err
		}
		return tx.updateTask(r.n, commit.Summary, encode(commit.Summary), seen+1, "")
	})
}

// Interrupt is durable.Store's.
func (s *Store) Interrupt(ctx context.Context, id string, act durable.Act) error {
	text, _ := json.Marshal(act) // plain data
	err := s.write(func(tx *tx) error {
		r, err := s.row(ctx, tx, id)
		if err == nil && !r.State.Ended() {
			_, err = tx.exec(`UPDATE tasks SET interrupt = ? WHERE n = ?`, string(text), r.n)
		}
		return err
	})
	if err == nil {
		s.deliver(id, string(text))
	}
	return err
}
