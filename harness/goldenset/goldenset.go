// Package goldenset runs a project's cases from Go, on the caller's own router and skills.
// It plans, runs and judges as `skilldrill run` does, so the verdict is the same.
// Package matchers turns it into Ginkgo specs.
package goldenset

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"time"

	"github.com/skilldrill/skilldrill/harness"
)

// Run runs the cases, and stores the record among the project's runs. A failed gate is a
// result; an error means that the project has mistakes, or that the run could not be stored.
func Run(ctx context.Context, options Options) (*Result, error) {
	plan, err := options.plan(ctx, false)
	defer plan.Close() //nolint:staticcheck // a plan that failed may have started servers
	if err != nil {
		return nil, err
	}
	plan.Options.Project.Tasks.Functions = options.Functions
	details, err := harness.Run(ctx, plan, harness.Hooks{})
	if err != nil {
		return nil, err
	}
	result := resultOf(details)
	for _, warning := range plan.Warnings {
		result.Warnings = append(result.Warnings, warning.Error())
	}
	return result, nil
}

// CaseIDs checks the project, and lists the cases that Run would try. It asks no model or router.
func CaseIDs(ctx context.Context, options Options) ([]string, error) {
	plan, err := options.plan(ctx, true)
	defer plan.Close() //nolint:staticcheck // a plan that failed may have started servers
	if err != nil {
		return nil, err
	}
	ids := make([]string, 0, len(plan.Run.Cases))
	for _, c := range plan.Run.Cases {
		if !c.Weak { // callers make a spec of each id, and a weak label must not fail one
			ids = append(ids, c.ID)
		}
	}
	return ids, nil
}

// plan never returns a nil plan.
func (o Options) plan(ctx context.Context, dryRun bool) (*harness.Plan, error) {
	request, err := o.request()
	if err != nil {
		return &harness.Plan{}, err
	}
	request.DryRun = dryRun
	plan, err := harness.NewPlan(ctx, request, os.Getenv, time.Now())
	if err != nil {
		err = fmt.Errorf("the project in %s: %w", cmp.Or(o.Project, "."), err)
	}
	return plan, err
}
