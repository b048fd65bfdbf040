package improve

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/pmezard/go-difflib/difflib"

	"github.com/skilldrill/skilldrill/harness/target"
	"github.com/skilldrill/skilldrill/skills"
)

// Finish completes the result once the plan has been carried out. It writes a recommended description if asked to.
func (plan *Plan) Finish() error {
	result := &plan.Result
	if reason := plan.Run.Unfinished(); reason != "" {
		result.Recommended = nil
		plan.end(NotMeasured, "the run stopped early (%s); --resume goes on with it", reason)
	}
	if result.Recommended == nil {
		return nil
	}
	edits, err := plan.edits(result.Recommended.Description)
	if err != nil {
		result.Unwritable = err.Error()
		result.Diff = diff(skills.Edit{Path: result.Skill, Before: result.Description, After: result.Recommended.Description})
		if plan.request.Write {
			return err
		}
	}
	for _, edit := range edits {
		result.Diff += diff(edit)
	}
	if !plan.request.Write {
		return nil
	}
	result.Written, err = skills.ApplyAll(edits)
	if err != nil {
		return fmt.Errorf("--write: %w", err)
	}
	return nil
}

// Close stops the writer too.
func (plan *Plan) Close() {
	if plan.writer != nil {
		_, _ = plan.writer.Close(&target.Usage{}) // a reply that could not be recorded is asked for again next time
	}
	plan.Plan.Close()
}

func (plan *Plan) edits(description string) ([]skills.Edit, error) {
	if !plan.Project.Owns(plan.skill) {
		return nil, errors.New("it is a shared skill or a released copy, so its description is changed at its source")
	}
	return plan.skill.EditDescription(description)
}

func diff(edit skills.Edit) string {
	lines := func(text string) []string {
		text = strings.ReplaceAll(strings.TrimPrefix(text, "\ufeff"), "\r\n", "\n")
		return difflib.SplitLines(strings.TrimSuffix(text, "\n"))
	}
	path := filepath.ToSlash(edit.Path)
	text, _ := difflib.GetUnifiedDiffString(difflib.UnifiedDiff{ // it writes to memory
		A: lines(edit.Before), B: lines(edit.After), FromFile: path, ToFile: path, Context: 1,
	})
	return text
}
