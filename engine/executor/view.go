package executor

import (
	"cmp"
	"math"
	"slices"
	"strings"
)

const critical = math.MaxFloat64

// bounded returns a copy of a jsonvalue in which no list has more than top items, apart from
// critical ones and a last entry that counts what was left out.
func bounded(value any, top int) any {
	switch value := value.(type) {
	case map[string]any:
		view := make(map[string]any, len(value))
		for key, item := range value {
			view[key] = bounded(item, top)
		}
		return view
	case []any:
		kept, omitted := mostSevere(value, top)
		view := make([]any, len(kept), len(kept)+1)
		for i, item := range kept {
			view[i] = bounded(item, top)
		}
		if len(omitted) > 0 {
			view = append(view, tally(omitted))
		}
		return view
	default:
		return value
	}
}

func mostSevere(items []any, top int) (kept, omitted []any) {
	if len(items) <= top {
		return items, nil
	}
	sorted := slices.Clone(items)
	slices.SortStableFunc(sorted, func(a, b any) int {
		_, first := severity(a)
		_, second := severity(b)
		return cmp.Compare(second, first)
	})
	for ; top < len(sorted); top++ {
		if _, rank := severity(sorted[top]); rank != critical {
			break
		}
	}
	return sorted[:top], sorted[top:]
}

// severity ranks an item, and names its level if that is one of the known words.
func severity(item any) (level string, rank float64) {
	object, _ := item.(map[string]any)
	switch written := object["severity"].(type) {
	case float64:
		return "", written
	case string:
		level = strings.ToLower(strings.TrimSpace(written))
		if level == "critical" {
			return level, critical
		}
		if place := slices.Index([]string{"info", "low", "medium", "high"}, level); place >= 0 {
			return level, float64(place)
		}
	}
	return "", math.Inf(-1)
}

func tally(omitted []any) map[string]any {
	levels := map[string]any{}
	for _, item := range omitted {
		if level, _ := severity(item); level != "" {
			count, _ := levels[level].(float64)
			levels[level] = count + 1
		}
	}
	entry := map[string]any{"omitted": float64(len(omitted))}
	if len(levels) > 0 {
		entry["by_severity"] = levels
	}
	return entry
}
