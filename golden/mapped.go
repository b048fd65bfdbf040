package golden

import (
	"slices"
	"strings"

	"github.com/skilldrill/skilldrill/internal/document"
	"github.com/skilldrill/skilldrill/internal/expr"
	"github.com/skilldrill/skilldrill/internal/jsonvalue"
	"github.com/skilldrill/skilldrill/internal/phrase"
	"github.com/skilldrill/skilldrill/internal/problem"
	"github.com/skilldrill/skilldrill/skills"
)

// mapper reads the files of one mapping.
type mapper struct {
	*loader
	mapping *Mapping
	scope   *rowScope
	// These count rows: all, those that where lets through, and the positives of hidden skills.
	rows, matched, hidden int
}

// mapFiles adds the cases of a mapping's files. complete is false when they are only some of
// its files, which need not show every key or match any row.
func (l *loader) mapFiles(mapping *Mapping, files []string, complete bool) {
	m := &mapper{loader: l, mapping: mapping, scope: newRowScope(mapping)}
	before := len(l.problems)
	for _, path := range files {
		l.problems.Add(problem.Position{Path: path}, m.mapFile(path))
	}
	mistakes := l.problems[before:].Folded()
	if unknown := m.scope.unknownKeys(); m.rows > 0 && len(unknown) > 0 && (complete || len(mistakes) > 0) {
		mistakes = unknown // the rows' own mistakes follow from these
	}
	l.problems = append(l.problems[:before], mistakes...)
	switch {
	case len(mistakes) > 0 || m.matched > 0 || !complete:
	case m.rows > 0:
		l.problems.Addf(mapping.at, "this mapping matches no row: where is false for all %d", m.rows)
	default:
		l.problems.Addf(mapping.at, "this mapping matches no row in %s", phrase.Plural(len(files), "file"))
	}
	if m.hidden > 0 {
		l.Warnings.Addf(mapping.at, "skipped %s whose skill is hidden from routing", phrase.Plural(m.hidden, "row"))
	}
}

func (m *mapper) mapFile(path string) error {
	root, err := readData(path, m.mapping.keysOf("row"))
	if err != nil {
		return err
	}
	rows, found := selectRows(root, m.mapping.rows)
	if !found {
		return problem.New(problem.Position{Path: path}, "rows: the file has no %q%s",
			m.mapping.rows, problem.Suggest(m.mapping.rows, keysIn(root)))
	}
	if len(rows) == 0 {
		m.Warnings.Addf(problem.Position{Path: path}, "holds no cases")
	}
	m.labels.enter(path)
	owner, _ := m.search.folders.owner(path)
	m.scope.enterFile(root, path, owner)
	before := len(m.problems)
	for _, row := range rows {
		if err := m.tooManyMistakes(path, before); err != nil {
			return err
		}
		m.rows++
		m.scope.enterRow(row)
		m.problems.Add(row.node.At, m.mapRow(row.node.At))
	}
	return nil
}

func (m *mapper) mapRow(at problem.Position) error {
	if m.mapping.where != nil {
		if wanted, err := m.truth("where", m.mapping.where, at); err != nil || !wanted {
			return err
		}
	}
	m.matched++
	written := &document.Node{Kind: document.Map, At: at}
	for _, field := range m.mapping.fields {
		if field.key == shouldTriggerKey {
			continue
		}
		value, err := m.evaluate(field.key, field.template, at)
		if err != nil {
			return err
		}
		if !isBlank(value) {
			written.Fields = append(written.Fields, document.Field{Key: field.key, At: at, Value: value})
		}
	}
	if m.mapping.agent {
		return m.mapAgentCase(written)
	}
	subject, err := m.settleLabels(written)
	if err != nil {
		return err
	}
	if m.expectsOnlyHidden(written) {
		m.hidden++
		return nil
	}
	before := len(m.problems)
	if c := m.checkedCase(written); len(m.problems) == before {
		c.Foreign = true
		m.add(c, subject)
	}
	return nil
}

// mapAgentCase leaves out the expectations that the row does not fill.
func (m *mapper) mapAgentCase(written *document.Node) error {
	expect := written.Get("expect")
	isUnfilled := func(f document.Field) bool {
		return isBlank(f.Value) || f.Value.IsCollection() && len(f.Value.Fields)+len(f.Value.Items) == 0
	}
	if answer := expect.Get("answer"); answer != nil {
		answer.Fields = slices.DeleteFunc(answer.Fields, isUnfilled)
	}
	if expect.Fields = slices.DeleteFunc(expect.Fields, isUnfilled); len(expect.Fields) == 0 {
		return problem.New(written.At, "the mapping gives this row no expectation; leave such rows out with where")
	}
	m.agentCase(written, taskDefaults{})
	return nil
}

// evaluate gives a field's value, placed at its row. A table's cell is read as in skilldrill's own tables.
func (m *mapper) evaluate(key string, template *expr.Template, at problem.Position) (*document.Node, error) {
	value, err := template.Eval(m.scope.scopeFor(template))
	if err != nil {
		return nil, problem.New(at, "%s: %v", key, err)
	}
	node, err := document.ParseJSON(jsonvalue.Encode(value), at)
	if err != nil || node.Kind != document.String || isBlank(node) || !isTable(at.Path) {
		return node, err
	}
	if node = m.cellValue(key, cell{node.Text, at}); node == nil { // cellValue has reported it
		return &document.Node{At: at}, nil
	}
	return node, nil
}

func (m *mapper) truth(key string, template *expr.Template, at problem.Position) (truth bool, _ error) {
	node, err := m.evaluate(key, template, at)
	if err == nil && (isBlank(node) || len(document.Decode(node, &truth)) > 0) {
		err = problem.New(at, "%s must be true or false, not %s", key, phrase.Shorten(string(node.JSON()), 60))
	}
	return truth, err
}

// settleLabels turns the row's ways to write a negative into skilldrill's. With should_trigger, the
// subject is the skill that the row is about.
func (m *mapper) settleLabels(written *document.Node) (subject string, _ error) {
	expect, not := written.Get("expect").Entries(), written.Get("not").Entries()
	if len(expect)+len(not) == 0 && written.Get("expect_all") == nil {
		if written.Get("expect") == nil && !m.scope.holdsNull(m.mapping.field("expect").Path()) {
			return "", problem.New(written.At, "the mapping gives this row no skill; leave such rows out with where, "+
				"or have expect give %s for them", skills.NoSkill)
		}
		setField(written, "expect", []*document.Node{document.NewText(skills.NoSkill, written.At)})
		return "", nil
	}
	template := m.mapping.field(shouldTriggerKey)
	if template == nil || len(expect) == 0 {
		return "", nil
	}
	fires, err := m.truth(shouldTriggerKey, template, written.At)
	subject, _ = m.labels.resolve(expect[0].Text) // checkedCase reports a wrong label
	if !fires && subject != skills.NoSkill {
		setField(written, "expect", nil)
		setField(written, "not", slices.Concat(not, expect))
	}
	return subject, err
}

func setField(node *document.Node, key string, items []*document.Node) {
	node.Fields = slices.DeleteFunc(node.Fields, func(f document.Field) bool { return strings.EqualFold(f.Key, key) })
	node.Add(key, &document.Node{Kind: document.List, At: node.At, Items: items})
}

func (m *mapper) expectsOnlyHidden(written *document.Node) bool {
	var c Case
	for _, label := range written.Get("expect").Entries() {
		name, err := m.labels.resolve(label.Text)
		if err != nil {
			return false
		}
		c.Expect = append(c.Expect, name)
	}
	return written.Get("skills") == nil && m.labels.unreachable(&c)
}
