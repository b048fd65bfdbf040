package drill

import (
	"path"
	"slices"
	"strings"
)

// selectProgramJobs applies --id. The id of an agent case chooses all its drills.
func (plan *Plan) selectProgramJobs() (err error) {
	filter := plan.request.Filter
	if plan.request.drillsAgent() {
		filter.Skills = nil // it has chosen the cases
	}
	var always []string
	filter.IDs = nil
	for _, pattern := range plan.request.Filter.IDs {
		before := len(filter.IDs)
		for _, j := range plan.jobs {
			if matches(pattern, j.program) || j.always && meansCase(pattern, j.program) {
				filter.IDs = append(filter.IDs, j.ID)
			}
			if j.always {
				always = append(always, j.ID)
			}
		}
		if len(filter.IDs) == before || slices.ContainsFunc(plan.jobs, func(j job) bool { return matches(pattern, j.ID) }) {
			filter.IDs = append(filter.IDs, pattern)
		}
	}
	if filter.IDs = append(filter.IDs, always...); len(plan.jobs) > 0 {
		plan.Run.Cases, err = filter.Apply(plan.Run.Cases)
	}
	return err
}

func matches(pattern, id string) bool {
	wild, _ := path.Match(pattern, id)
	return wild || pattern == id
}

// meansCase reports whether a value of --id may choose a drill of a case, whose id starts those of its drills.
func meansCase(pattern, id string) bool {
	for i, letter := range pattern + ":" {
		if letter == ':' && matches(pattern[:i], id) {
			return true
		}
	}
	return strings.HasPrefix(pattern, "*")
}
