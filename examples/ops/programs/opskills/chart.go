package main

import (
	"fmt"
	"html"
	"maps"
	"math"
	"slices"
	"strings"
)

type chartInput struct {
	table
	GroupBy string `json:"group_by"`
}

type chartOutput struct {
	Bars []bar  `json:"bars"`
	SVG  string `json:"svg"`
}

type bar struct {
	Label string  `json:"label"`
	Total float64 `json:"total"`
}

// drawChart totals the amounts by one column, and draws a bar for each total.
func drawChart(in chartInput) (chartOutput, error) {
	totals := map[string]float64{}
	for _, row := range in.Rows {
		columns := map[string]string{"date": row.Date, "region": row.Region, "product": row.Product}
		totals[columns[in.GroupBy]] += row.Amount
	}
	bars := []bar{}
	for _, label := range slices.Sorted(maps.Keys(totals)) {
		bars = append(bars, bar{label, math.Round(totals[label]*100) / 100})
	}
	return chartOutput{bars, svgOf(bars)}, nil
}

func svgOf(bars []bar) string {
	const margin, longestBar, rowHeight = 100, 400, 24
	highest := math.SmallestNonzeroFloat64 // so that totals of zero divide
	for _, b := range bars {
		highest = max(highest, b.Total)
	}
	var svg strings.Builder
	fmt.Fprintf(&svg, `<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" font-size="14">`, longestBar+2*margin, rowHeight*len(bars))
	for i, b := range bars {
		length := b.Total / highest * longestBar
		fmt.Fprintf(&svg, `<g transform="translate(%d %d)"><text x="-6" y="15" text-anchor="end">%s</text>`, margin, i*rowHeight, html.EscapeString(b.Label))
		fmt.Fprintf(&svg, `<rect width="%.0f" height="20" fill="steelblue"/><text x="%.0f" y="15">%.2f</text></g>`, length, length+6, b.Total)
	}
	return svg.String() + "</svg>"
}
