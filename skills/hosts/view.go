package hosts

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"
)

// File is what decides how a host treats one SKILL.md. Its texts are each on one line.
type File struct {
	FileName string
	// Below are the folders between skills/ and the file. It is empty if the file is in no skills/ folder.
	Below []string
	// LateFence is set when blank lines come before the opening "---".
	LateFence bool

	Name, Description, WhenToUse string
	FirstLine                    string // of the body
	Switches                     []Switch
}

// View is what a host makes of a skill.
type View struct {
	Description string `json:"description,omitempty"` // before any cut
	// Withheld says why the model is not offered the skill. It is empty if it is offered.
	Withheld string `json:"withheld,omitempty"`
}

// View returns what the host would show its model of a file.
func (h Host) View(file File) View {
	if why := h.Skips(file); why != "" {
		return View{Withheld: why}
	}
	if file.LateFence {
		return View{} // the front matter is read as body, so only the folder's name is of any use
	}
	if off := h.SwitchedOff(file); off != "" {
		return View{Withheld: string(off)}
	}
	description := cmp.Or(file.Description, file.FirstLine)
	if h.ReadsWhenToUse {
		description = strings.TrimSpace(description + " " + file.WhenToUse)
	}
	return View{Description: description}
}

// SwitchedOff returns the first of the file's switches that the host obeys, or "".
func (h Host) SwitchedOff(file File) Switch {
	for _, off := range h.Switches {
		if slices.Contains(file.Switches, off) {
			return off
		}
	}
	return ""
}

// Skips says why the host would not load the file at all, or returns "" if it would.
func (h Host) Skips(file File) string {
	dotted := slices.IndexFunc(file.Below, func(folder string) bool { return strings.HasPrefix(folder, ".") })
	switch {
	case file.FileName != "SKILL.md":
		return fmt.Sprintf("the file is named %s, not SKILL.md", file.FileName)
	case h.SkipsDotFolders && dotted >= 0:
		return fmt.Sprintf("it lies in the dot folder %s", file.Below[dotted])
	case h.Depth > 0 && len(file.Below) > h.Depth:
		return fmt.Sprintf("it lies %d folders below skills/", len(file.Below))
	case !h.DescribesByBody && file.LateFence:
		return `"---" is not on line 1`
	case h.NeedsName && file.Name == "":
		return "it has no name"
	case !h.DescribesByBody && file.Description == "":
		return "it has no description"
	case exceeds(file.Name, h.LongestName):
		return fmt.Sprintf("its name is over %d characters", h.LongestName)
	case exceeds(file.Description, h.LongestDescription):
		return fmt.Sprintf("its description is over %d characters", h.LongestDescription)
	default:
		return ""
	}
}

func exceeds(text string, limit int) bool { return limit > 0 && utf8.RuneCountInString(text) > limit }
