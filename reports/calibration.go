package reports

import (
	"encoding/json"
	"fmt"
	"io"

	"github.com/skilldrill/skilldrill/harness"
	"github.com/skilldrill/skilldrill/internal/lazy"
)

// WriteCalibrations draws each model's trade-off, and the setting for the project file.
func WriteCalibrations(w io.Writer, calibrations []harness.Calibration, style Style) error {
	if style.Format == JSON {
		return writeJSON(w, map[string]any{"format_version": jsonVersion, "models": calibrations})
	}
	p := page{headline: fmt.Sprintf("The lowest threshold with false triggers of at most %s", calibrations[0].Wanted)}
	for _, c := range calibrations {
		s := section{title: c.Model, header: []string{"Threshold", "Accuracy, 95% interval", "False triggers"}, uncut: true}
		for _, point := range c.Points {
			label := fmt.Sprintf("%.2f", point.Threshold)
			if c.Threshold != nil && point.Threshold == *c.Threshold {
				label += " chosen"
			} else if point.Threshold == c.Current {
				label += " now"
			}
			s.rows = append(s.rows, []string{label, withInterval(point.Accuracy), withInterval(point.FalseTriggerRate)})
		}
		s.say(c.Notes...)
		if c.Threshold != nil {
			s.items = append(s.items, item{text: "Add to the project file:", below: []string{fmt.Sprintf("models: {%s: {threshold: %v}}", yamlKey(c.Model), *c.Threshold)}})
		}
		p.add(s)
	}
	return draw(w, p, style)
}

var plainKey = lazy.Regexp(`^[A-Za-z][\w.-]*$`)

func yamlKey(name string) string {
	if plainKey().MatchString(name) {
		return name
	}
	quoted, _ := json.Marshal(name) // any string can be marshalled
	return string(quoted)
}
