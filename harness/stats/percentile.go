package stats

// Percentile is by nearest rank: the least of the values that so many percent of them do not exceed.
// They are sorted, and there is at least one.
func Percentile[T any](sorted []T, percent int) T {
	return sorted[(len(sorted)*percent+99)/100-1]
}
