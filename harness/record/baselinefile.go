package record

import (
	"bytes"
	"encoding/json"
	"fmt"

	"github.com/tidwall/gjson"

	"github.com/skilldrill/skilldrill/internal/document"
	"github.com/skilldrill/skilldrill/internal/problem"
	"github.com/skilldrill/skilldrill/internal/textfile"
)

// Save writes the baseline as JSON with one model, skill or case on each line.
func (b *Baseline) Save(path string) error {
	if err := b.checkSize(problem.Position{Path: path}); err != nil {
		return err
	}
	out := bytes.NewBufferString(fmt.Sprintf(`{"format_version":%d`, b.FormatVersion))
	writeLines(out, "models", b.Models)
	if b.Judge != nil {
		judge, _ := json.Marshal(b.Judge) // plain data
		fmt.Fprintf(out, ",\n\"judge\":%s", judge)
	}
	if len(b.Neutral) > 0 {
		writeLines(out, "neutral", b.Neutral)
	}
	if b.Gates != (Gates{}) {
		gates, _ := json.Marshal(b.Gates) // plain data
		fmt.Fprintf(out, ",\n\"gates\":%s", gates)
	}
	writeLines(out, "measures", b.Measures)
	writeLines(out, "skills", b.Skills)
	writeLines(out, "cases", b.Cases)
	out.WriteString("}\n")
	return textfile.Replace(path, out.Bytes())
}

func writeLines[T any](out *bytes.Buffer, key string, items []T) {
	encoder := json.NewEncoder(out)
	encoder.SetEscapeHTML(false)
	fmt.Fprintf(out, ",\n%q:[", key)
	for i := range items {
		if i > 0 {
			out.WriteByte(',')
		}
		out.WriteByte('\n')
		_ = encoder.Encode(&items[i]) // plain data, into memory
		out.Truncate(out.Len() - 1)
	}
	out.WriteString("\n]")
}

// ReadBaseline reads a file written by Save, in this format or an earlier one.
func ReadBaseline(path string) (*Baseline, error) {
	text, err := textfile.Read(path)
	if err != nil {
		return nil, err
	}
	at := problem.Position{Path: path}
	if err := checkVersion(text, at, "baseline"); err != nil {
		return nil, err
	}
	// No real baseline of 128 MiB has this many, and empty ones would take a hundred times their size in memory.
	const mostCases = 1_500_000
	if len(text) > mostCases && gjson.GetBytes(text, "cases.#").Int() > mostCases {
		return nil, problem.New(at, "not a baseline: it has more than the limit of %d cases", mostCases)
	}
	var baseline Baseline
	if err := json.Unmarshal(text, &baseline); err != nil {
		if _, located := document.ParseJSON(text, problem.Position{Path: path, Line: 1}); located != nil {
			return nil, located // such as a merge conflict
		}
	} else if baseline.FormatVersion > 0 && len(baseline.Models) > 0 && len(baseline.Cases) > 0 {
		return &baseline, baseline.checkCounts(at, MaxRepeat)
	}
	return nil, problem.New(at, "neither a baseline nor a run record; "+
		"give a file that --save-baseline wrote, or the %s that --out wrote", FileName)
}

func (b *Baseline) checkCounts(at problem.Position, most int) error {
	for _, c := range b.Cases {
		for _, answers := range c.Answers {
			for _, answer := range answers {
				if answer.Trials < 1 || answer.Trials > most {
					return problem.New(at, "case %s counts an answer %d times, which no run can have; "+
						"restore the file, or save the baseline again", c.ID, answer.Trials)
				}
			}
		}
	}
	return b.checkSize(at)
}

// checkSize bounds what AsRun builds, since a few bytes of a baseline can stand for a thousand trials.
func (b *Baseline) checkSize(at problem.Position) error {
	const mostTrials = 2_000_000
	if trials := b.trials(); trials > mostTrials {
		return problem.New(at, "the baseline has %d trials, more than the limit of %d; "+
			"save one with fewer repeats, or one for each model", trials, mostTrials)
	}
	return nil
}

func (b *Baseline) trials() (count int) {
	for i := range b.Cases {
		for _, answers := range b.Cases[i].Answers {
			for _, answer := range answers {
				count += answer.Trials
			}
		}
	}
	return count
}
