package harness

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/skilldrill/skilldrill/engine/admission"
	"github.com/skilldrill/skilldrill/engine/route"
	"github.com/skilldrill/skilldrill/engine/route/own"
	"github.com/skilldrill/skilldrill/harness/project"
	"github.com/skilldrill/skilldrill/harness/record"
	"github.com/skilldrill/skilldrill/harness/runner"
	"github.com/skilldrill/skilldrill/internal/problem"
)

// Router is a user's own router, to be tested as a model is.
type Router struct {
	Name string
	record.Router
	Route own.Func
}

func (plan *Plan) addRouters(p *project.Project, request Request) error {
	var problems problem.List
	for _, router := range request.Routers {
		switch name := router.Name; {
		case strings.TrimSpace(name) == "":
			problems.Addf(problem.Position{}, "a custom router needs a name")
		case name == route.BuiltinName || slices.ContainsFunc(plan.Run.Models, func(m record.Model) bool { return m.Name == name }):
			problems.Addf(problem.Position{}, "%q is the name of a model; give the router another", name)
		case request.Changed != "":
			problems.Addf(problem.Position{}, "router %s is not read from git, so it refuses --changed", name)
		}
		plan.Run.FormatVersion = record.RouterFormatVersion
		plan.Run.Models = append(plan.Run.Models, record.Model{Name: router.Name, Router: &router.Router})
		limits := admission.Limits{Concurrency: *cmp.Or(p.Concurrency, new(0)), Timeout: time.Duration(p.Timeout)}
		plan.Options.Access[router.Name] = runner.Access{Route: router.Route, Limits: limits}
	}
	for _, m := range plan.Run.Models {
		if m.Router != nil && (request.Offline || len(request.Faults) > 0) {
			problems.Addf(problem.Position{}, "router %s is not recorded or faulted, so it refuses --offline and --fault", m.Name)
		}
	}
	return problems.Err()
}
