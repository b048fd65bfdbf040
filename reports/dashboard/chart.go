package dashboard

import (
	"fmt"
	"math"
	"slices"

	"github.com/skilldrill/skilldrill/harness/history"
	"github.com/skilldrill/skilldrill/reports/overview"
)

// chart is one measure over runs, with a line for each model.
type chart struct {
	Measure     string
	Top, Bottom string
	Lines       []chartLine
}

type chartLine struct {
	Model  string
	Colour int
	Points []point
	Latest history.Reading
}

type point struct {
	history.Reading
	Run                             *history.Digest
	X, Y, LowY, HighY, FromX, FromY string // From is the point before
}

func chartsOf(trend history.Trend) (charts []chart) {
	var all []history.Reading
	var models []string // a model has the same colour in every chart
	for _, run := range trend {
		all = append(all, run.Readings...)
	}
	for _, readings := range overview.Groups(all, func(r history.Reading) string { return r.Model }) {
		models = append(models, readings[0].Model)
	}
	for _, readings := range overview.Groups(all, func(r history.Reading) string { return r.Measure }) {
		charts = append(charts, chartOf(trend, readings, models))
	}
	return charts
}

// chartOf spans every interval, so that noise is not stretched into a cliff.
func chartOf(trend history.Trend, readings []history.Reading, models []string) chart {
	const colours = 6
	measure, bottom, top := readings[0].Measure, 1.0, 0.0
	for _, reading := range readings {
		bottom, top = min(bottom, math.Floor(*reading.Low*10)/10), max(top, math.Ceil(*reading.High*10)/10)
	}
	y := func(share *float64) string { return at((top - *share) / (top - bottom)) }
	c := chart{Measure: measure, Top: fmt.Sprintf("%.0f%%", 100*top), Bottom: fmt.Sprintf("%.0f%%", 100*bottom)}
	for colour, model := range models {
		line := chartLine{Model: model, Colour: colour % colours}
		for i, run := range trend {
			found := slices.IndexFunc(run.Readings, func(r history.Reading) bool { return r.Measure == measure && r.Model == model })
			if found < 0 {
				continue
			}
			line.Latest = run.Readings[found]
			p := point{Reading: line.Latest, Run: run, X: at((float64(i) + 0.5) / float64(len(trend)))}
			p.Y, p.LowY, p.HighY = y(p.Value), y(p.Low), y(p.High)
			if n := len(line.Points); n > 0 {
				p.FromX, p.FromY = line.Points[n-1].X, line.Points[n-1].Y
			}
			line.Points = append(line.Points, p)
		}
		if len(line.Points) > 0 {
			c.Lines = append(c.Lines, line)
		}
	}
	return c
}
