package golden

import (
	"crypto/sha256"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/skilldrill/skilldrill/engine/executor"
	"github.com/skilldrill/skilldrill/internal/document"
	"github.com/skilldrill/skilldrill/internal/expr"
	"github.com/skilldrill/skilldrill/internal/problem"
	"github.com/skilldrill/skilldrill/internal/schema"
	"github.com/skilldrill/skilldrill/internal/textfile"
)

// Conduct is what an agent case expects of the whole trial.
type Conduct struct {
	Calls  []ExpectedCall // in this order; others may come between
	Never  []ExpectedCall
	Answer *TextRule
	Files  []FileRule
	Ledger []LedgerCounts
	Checks []*expr.Expr
	// Command is the user's own grader, and CommandDir is where it starts.
	Command    []string
	CommandDir string
	// Statements are for a judge.
	Statements []string
}

// Reads reports whether a check reads a name, such as ledger.
func (c *Conduct) Reads(name string) bool {
	return slices.ContainsFunc(c.Checks, func(check *expr.Expr) bool {
		return slices.ContainsFunc(check.Paths(), func(path []string) bool { return path[0] == name })
	})
}

// ReadsFiles reports whether a grader other than the judge looks at the workspace.
func (c *Conduct) ReadsFiles() bool { return len(c.Files)+len(c.Command) > 0 || c.Reads("files") }

// Texts lists what the answer and the files must, or must not, contain.
func (c *Conduct) Texts() (texts []string) {
	if c.Answer != nil {
		texts = slices.Concat(c.Answer.Contains, c.Answer.NotContains)
	}
	for _, file := range c.Files {
		texts = slices.Concat(texts, file.Contains, file.NotContains)
	}
	return texts
}

// Tools names those that are expected or forbidden.
func (c *Conduct) Tools() (names []string) {
	for _, call := range slices.Concat(c.Calls, c.Never) {
		names = append(names, call.Name)
	}
	return names
}

// commandHash covers the files that the command names, since an edit to a grader makes it another case.
func (c *Conduct) commandHash() string {
	sum := sha256.New()
	for _, word := range c.Command {
		path := filepath.Join(c.CommandDir, word)
		if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() {
			_ = textfile.CopyContent(sum, path) // the command fails if it cannot read it either
		}
	}
	return string(sum.Sum(nil))
}

// TextRule is what a text must be like. Contains and NotContains ignore letter case and how the text is wrapped.
type TextRule struct {
	Contains, NotContains []string
	Matches               []*regexp.Regexp
	Schema                *schema.Schema
}

// FileRule is about one file of the workspace, after the trial.
type FileRule struct {
	Path   string
	Absent bool
	// Written says whether the trial must write it, or must leave it as the workspace had it. Nil allows both.
	Written *bool
	TextRule
}

func (l *loader) conduct(node *document.Node) (c Conduct) {
	var written struct {
		Calls   []*document.Node `json:"calls"`
		Never   []*document.Node `json:"never"`
		Answer  *document.Node   `json:"answer"`
		Files   *document.Node   `json:"files"`
		Ledger  *document.Node   `json:"ledger"`
		Checks  []*document.Node `json:"check"`
		Command *document.Node   `json:"command"`
		Judge   []string         `json:"judge"`
	}
	if l.decode(node, &written); len(node.Fields) == 0 {
		l.problems.Addf(node.At, "expect is empty, so it would check nothing")
	}
	l.refuseEmpty(node)
	c.Calls, c.Never, c.Files = l.expectedCalls(written.Calls), l.expectedCalls(written.Never), l.fileRules(written.Files)
	if written.Answer != nil {
		c.Answer = new(l.textRule(written.Answer))
	}
	c.Ledger = (&Task{ledger: l.ledgerCounts(written.Ledger)}).Ledger()
	for _, source := range written.Checks {
		c.Checks = append(c.Checks, l.check(source, "answer", "calls", "skills", "files", "turns", "tokens", "ledger"))
	}
	if command := written.Command; command != nil && command.Kind == document.String {
		var err error
		c.Command, err = executor.SplitWords(command.Text)
		l.problems.Add(command.At, err)
	} else {
		l.decode(command, &c.Command)
	}
	c.CommandDir, _ = filepath.Abs(filepath.Dir(node.At.Path))
	if c.Statements = written.Judge; slices.ContainsFunc(c.Statements, func(s string) bool { return strings.TrimSpace(s) == "" }) {
		l.problems.Addf(node.At, "judge has an empty statement")
	}
	for _, never := range c.Never {
		if never.Arguments == nil && slices.ContainsFunc(c.Calls, func(call ExpectedCall) bool { return call.Name == never.Name }) {
			l.problems.Addf(node.At, "%q is both expected and forbidden; keep it in one list", never.Name)
		}
	}
	return c
}

// textRule reads a map of rules. A bare text means that the text contains it.
func (l *loader) textRule(node *document.Node) TextRule {
	written := struct {
		Contains    []string         `json:"contains"`
		NotContains []string         `json:"not_contains"`
		Matches     []*document.Node `json:"matches"`
		Schema      *document.Node   `json:"schema"`
	}{}
	if node.Kind == document.Map {
		l.decode(node, &written)
		l.refuseEmpty(node)
	} else {
		l.decode(node, &written.Contains)
	}
	rule := TextRule{Contains: written.Contains, NotContains: written.NotContains}
	if slices.ContainsFunc(slices.Concat(rule.Contains, rule.NotContains), func(text string) bool { return wording(text) == "" }) {
		l.problems.Addf(node.At, "a text to look for is empty, so it would check nothing; fill it in or remove it")
	}
	for _, source := range written.Matches {
		pattern, err := regexp.Compile(source.Text)
		if l.problems.Add(source.At, err); err == nil && pattern.MatchString("") && pattern.MatchString("\x00") && pattern.MatchString("any\ntext 1") {
			l.problems.Addf(source.At, "`%s` matches any text, so it would check nothing", source.Text)
		}
		rule.Matches = append(rule.Matches, pattern)
	}
	if written.Schema != nil {
		var mistakes problem.List
		rule.Schema, mistakes = schema.CompileNode(written.Schema, "schema")
		l.problems = append(l.problems, mistakes...)
	}
	return rule
}

// fileRules reads a map from each path to its rules, or to true or false for whether it is there. A list names files that are.
func (l *loader) fileRules(node *document.Node) (rules []FileRule) {
	if node == nil {
		return nil
	}
	fields := node.Fields
	for _, path := range node.Entries() {
		if node.Kind != document.Map {
			fields = append(fields, document.Field{Key: path.Text, At: path.At})
		}
	}
	for _, field := range fields {
		rule := FileRule{Path: filepath.ToSlash(filepath.Clean(field.Key))}
		if !filepath.IsLocal(field.Key) {
			l.problems.Addf(field.At, "files: %q is not a path within the workspace", field.Key)
		}
		if strings.Contains(field.Key, "*") {
			l.problems.Addf(field.At, "files: %q is a pattern; give a path, or use check", field.Key)
		}
		if field.Value != nil && field.Value.Kind == document.Bool {
			rule.Absent = !strings.EqualFold(field.Value.Text, "true")
		} else if field.Value != nil && !isEmpty(field.Value) {
			rest := *field.Value
			rest.Fields = slices.DeleteFunc(slices.Clone(rest.Fields), func(f document.Field) bool {
				return strings.EqualFold(f.Key, "written")
			})
			l.decode(field.Value.Get("written"), &rule.Written)
			rule.TextRule = l.textRule(&rest)
		}
		rules = append(rules, rule)
	}
	return rules
}
