package golden

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/skilldrill/skilldrill/internal/document"
	"github.com/skilldrill/skilldrill/internal/glob"
	"github.com/skilldrill/skilldrill/internal/group"
	"github.com/skilldrill/skilldrill/internal/lazy"
	"github.com/skilldrill/skilldrill/internal/realpath"
)

// groupShapes puts together the files that one mapping could read.
func groupShapes(shapes []*shape) [][]*shape {
	return group.By(shapes, func(s *shape) [3]string { return [3]string{filepath.Ext(s.path), s.rowsKey, s.input} })
}

// suggestMapping words a mapping for files of one shape, from their own keys and values.
func (l *loader) suggestMapping(files []*shape) string {
	var rows []*document.Node
	var paths, textLists []string
	for _, file := range files {
		rows, paths = append(rows, file.rows...), append(paths, file.path)
		textLists = append(textLists, file.textLists...)
	}
	l.labels.enter(paths[0])
	input, where, condition := "row", "", triggerCondition(rows)
	expect, advice := cmp.Or(l.skillInRows(rows), l.skillOfFiles(files)), ""
	switch {
	case l.listsBySkill(files[0]):
		expect = "key"
	case len(textLists) > 0:
		where, condition = listConditions(textLists)
	default:
		key := cmp.Or(files[0].input, wordiestKey(rows))
		if input = selector("row", key); countRows(rows, key, isText) < len(rows) {
			where = "!(" + input + " in [null, ''])"
		}
	}
	parts := []string{"path: " + l.patternFor(paths)}
	if files[0].rowsKey != "" {
		parts = append(parts, "rows: "+strconv.Quote(files[0].rowsKey))
	}
	add := func(key, expression string) {
		if expression != "" {
			parts = append(parts, key+": "+strconv.Quote("${"+expression+"}"))
		}
	}
	add("where", where)
	add("input", input)
	if add("expect", expect); expect == "" {
		parts, advice = append(parts, "expect: SKILL"), ", with a skill's name or ${row.KEY} for SKILL"
	}
	add(shouldTriggerKey, condition)
	for _, key := range keysIn(rows...) {
		if slices.Contains([]string{"not", "tags", "critical", "pass"}, strings.ToLower(key)) {
			add(strings.ToLower(key), selector("row", key))
		}
	}
	return fmt.Sprintf("its format is unknown; map it under cases in skilldrill.yaml%s: - {%s}",
		advice, strings.Join(parts, ", "))
}

// listsBySkill holds for a file whose keys are skills, each with a list of bare requests.
func (l *loader) listsBySkill(file *shape) bool {
	return len(file.textLists) > 0 && !slices.ContainsFunc(file.textLists, func(key string) bool {
		_, err := l.labels.resolve(key)
		return err != nil
	})
}

var identifier = lazy.Regexp(`^[A-Za-z_]\w*$`)

func selector(name, key string) string {
	if outer, inner, isInner := strings.Cut(key, innerKeyMark); isInner {
		return selector(selector(name, outer), inner)
	}
	if identifier().MatchString(key) {
		return name + "." + key
	}
	return name + "[" + celText(key) + "]"
}

func celText(text string) string {
	return "'" + strings.NewReplacer(`\`, `\\`, "'", `\'`).Replace(text) + "'"
}

// wordiestKey stands in for a request when no key is named like one.
func wordiestKey(rows []*document.Node) (best string) {
	most := -1
	for _, key := range keysIn(rows...) {
		words := 0
		for _, row := range rows {
			words += len(strings.Fields(textOf(row.Get(key))))
		}
		if words > most {
			best, most = key, words
		}
	}
	return best
}

func meansNoSkill(text string) bool {
	return isAmong(text, []string{"", "none", "null", "no_skill", "n/a", "nothing"})
}

// skillInRows gives the expression for the key whose values name skills most often, or "".
func (l *loader) skillInRows(rows []*document.Node) string {
	best, most := "", 0
	for _, key := range keysIn(rows...) {
		naming := countRows(rows, key, func(value *document.Node) bool { return len(l.skillsNamed(value)) > 0 })
		// A key that only some rows have is a note on them, unless its name says otherwise.
		everywhere := countRows(rows, key, func(*document.Node) bool { return true }) == len(rows)
		if naming > most && !strings.EqualFold(key, "not") && (everywhere || isAmong(key, expectedKeys())) {
			best, most = key, naming
		}
	}
	if best == "" {
		return ""
	}
	var none []string
	for _, row := range rows {
		spelling := "null"
		if value := row.Get(best); value != nil {
			if value.Kind != document.String || !meansNoSkill(value.Text) || len(l.skillsNamed(value)) > 0 {
				continue
			}
			spelling = celText(value.Text)
		}
		if row.Get("not") == nil && !slices.Contains(none, spelling) {
			none = append(none, spelling)
		}
	}
	if len(none) == 0 {
		return selector("row", best)
	}
	return fmt.Sprintf("%[1]s in [%s] ? 'no_skill' : %[1]s", selector("row", best), strings.Join(none, ", "))
}

// skillOfFiles gives the expression that names a skill for most of the files, or "".
func (l *loader) skillOfFiles(files []*shape) string {
	var sources []string
	votes := map[string]int{}
	vote := func(source, label string) {
		if _, err := l.labels.resolve(label); err == nil {
			sources = append(sources, source)
			votes[source]++
		}
	}
	for _, file := range files {
		l.labels.enter(file.path)
		for _, key := range keysIn(file.root) {
			vote(selector("file", key), file.root.Get(key).Text)
		}
		owner, _ := l.search.folders.owner(file.path)
		vote("path.skill", owner)
		vote("path.name", strings.TrimSuffix(filepath.Base(file.path), filepath.Ext(file.path)))
		folders := append(foldersAbove(realpath.Absolute(file.path)), "")
		vote("path.folder", folders[0])
		vote("path.folders[1]", folders[1])
		vote("path.folders[1] + ':' + path.folder", folders[1]+":"+folders[0])
	}
	if len(sources) == 0 {
		return ""
	}
	return slices.MaxFunc(sources, func(a, b string) int { return votes[a] - votes[b] })
}

// patternFor spells the files as one glob where that matches nothing else, and otherwise lists them.
func (l *loader) patternFor(paths []string) string {
	dir := realpath.Absolute(l.search.Dir)
	var quoted, pattern []string
	for _, path := range paths {
		relative, _ := filepath.Rel(dir, realpath.Absolute(path))
		quoted = append(quoted, strconv.Quote(filepath.ToSlash(relative)))
		steps := strings.Split(filepath.ToSlash(relative), "/")
		if pattern == nil {
			pattern = steps
		}
		for i := range min(len(pattern), len(steps)) {
			if pattern[i] != steps[i] {
				pattern[i] = "*"
			}
		}
	}
	joined := strings.Join(pattern, "/")
	if strings.HasSuffix(joined, "*") {
		joined += filepath.Ext(paths[0])
	}
	matches, _ := glob.Expand(filepath.Join(dir, joined)) // a pattern that fails matches nothing
	missed := func(path string) bool { return !slices.Contains(matches, realpath.Absolute(path)) }
	if len(matches) == len(paths) && !slices.ContainsFunc(paths, missed) {
		return strconv.Quote(joined)
	}
	return "[" + strings.Join(quoted, ", ") + "]"
}
