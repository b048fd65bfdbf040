package golden

import (
	"slices"
	"strings"

	"github.com/skilldrill/skilldrill/internal/document"
	"github.com/skilldrill/skilldrill/internal/expr"
	"github.com/skilldrill/skilldrill/internal/problem"
)

// Mapping says how the rows of files in a format of their own become cases.
// A row is turned into a case in skilldrill's format and then read as one, so a new field of
// cases can be mapped as soon as writtenCase has it.
type Mapping struct {
	// Paths are files, folders or globs.
	Paths []string

	at     problem.Position
	rows   string
	where  *expr.Template
	fields []mappedField
	reads  []expr.Reference // every path that its expressions read
	agent  bool             // expect is a map, so its rows are agent cases
	broken bool             // its mistakes were reported, and its files are left unread
}

type mappedField struct {
	key      string
	template *expr.Template
}

// shouldTriggerKey is the one mapped field that cases lack. False makes a row forbid the skills under expect.
const shouldTriggerKey = "should_trigger"

// ParseMapping reads one map under cases in the project file. The mapping is never nil.
func ParseMapping(node *document.Node) (*Mapping, problem.List) {
	var written struct {
		writtenCase
		Path  []string `json:"path"`
		Rows  string   `json:"rows"`
		Where string   `json:"where"`
		// These take the place of typed fields, since a template is text whatever its value will be.
		Critical      *document.Node `json:"critical"`
		Pass          *document.Node `json:"pass"`
		ShouldTrigger *document.Node `json:"should_trigger"`
		// These are for agent cases.
		Skill       *document.Node `json:"skill"`
		Workspace   *document.Node `json:"workspace"`
		Attachments *document.Node `json:"attachments"`
		Then        *document.Node `json:"then"`
		Stubs       *document.Node `json:"stubs"`
		MaxTurns    *document.Node `json:"max_turns"`
	}
	problems := document.Decode(node, &written)
	m := &Mapping{Paths: written.Path, at: node.At, rows: strings.TrimSpace(written.Rows)}
	m.agent = node.Get("expect") != nil && node.Get("expect").Kind == document.Map
	for _, field := range node.Fields {
		key := strings.ToLower(field.Key)
		if !m.agent && slices.Contains([]string{"skill", "workspace", "attachments", "then", "stubs", "max_turns"}, key) {
			problems.Addf(field.At, "%s is for agent cases, whose expect is a map; a routing case names its skill under expect", key)
		}
		if key == "path" || key == "rows" || field.Value.Kind == document.Null {
			continue
		}
		names := []string{"row", "parent", "key", "file", "path"}
		template, mistakes := expr.CompileTemplate(field.Value, names, func([]string) bool { return true })
		problems, m.reads = append(problems, mistakes...), append(m.reads, template.References()...)
		if key == "where" {
			m.where = template
		} else {
			m.fields = append(m.fields, mappedField{key, template})
		}
	}
	if len(problems) == 0 {
		problems = m.check()
	}
	m.broken = len(problems) > 0
	return m, problems
}

func (m *Mapping) check() (problems problem.List) {
	if len(m.Paths) == 0 {
		problems.Addf(m.at, "a mapping needs path: the file or glob that it reads")
	}
	if len(m.field("input").References()) == 0 {
		problems.Addf(m.at, `a mapping needs an input that comes from the row, such as input: "${row.prompt}"`)
	}
	if m.field("expect") == nil && m.field("expect_all") == nil && m.field("not") == nil {
		problems.Addf(m.at, `a mapping needs expect or not, such as expect: "${row.skill}" or "${path.skill}"`)
	} else if m.field(shouldTriggerKey) != nil && m.field("expect") == nil {
		problems.Addf(m.at, "should_trigger needs expect, to name the skill that should or should not fire")
	}
	if m.where != nil && len(m.where.References()) == 0 {
		problems.Addf(m.at, `where must be a condition on the row, such as "${row.split == 'test'}"`)
	}
	if strings.Contains(m.rows, "${") {
		problems.Addf(m.at, "rows takes no ${...}; write the key that holds them, such as rows: evals")
	}
	parts := []string{"folder", "folders", "name", "skill"}
	for _, read := range m.reads {
		if read.Path[0] == "path" && len(read.Path) > 1 && !slices.Contains(parts, read.Path[1]) {
			problems.Addf(read.At, "path has no %q%s", read.Path[1], problem.Suggest(read.Path[1], parts))
		}
	}
	return problems
}

// field is nil for a field that is not mapped.
func (m *Mapping) field(key string) *expr.Template {
	for _, field := range m.fields {
		if field.key == key {
			return field.template
		}
	}
	return nil
}

// keysOf lists the keys that the mapping reads of a name such as row.
func (m *Mapping) keysOf(name string) (keys []string) {
	for _, read := range m.reads {
		if read.Path[0] == name && len(read.Path) > 1 && !slices.Contains(keys, read.Path[1]) {
			keys = append(keys, read.Path[1])
		}
	}
	return keys
}
