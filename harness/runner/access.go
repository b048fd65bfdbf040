package runner

import "github.com/skilldrill/skilldrill/harness/project"

// AccessTo returns how to reach one of a project's models.
func AccessTo(model project.Model) Access {
	access := Access{Key: model.Key, Route: model.Route, Limits: model.Limits}
	if model.Ranking != nil {
		access.Ranker = new(AccessTo(*model.Ranking))
	}
	return access
}
