package main

import (
	"slices"

	"github.com/skilldrill/skilldrill/engine"
	"github.com/skilldrill/skilldrill/harness/project"
	"github.com/skilldrill/skilldrill/harness/telemetry"
)

// trace opens the tracer, which is nil unless an endpoint is set. Its trouble is never more than a warning.
func (w *world) trace() (tracer *telemetry.Tracer, flush func()) {
	tracer, err := telemetry.Open(w.getenv)
	if err != nil {
		w.complain("warning", err)
	}
	return tracer, func() {
		if err := tracer.Close(); err != nil {
			w.complain("warning", err)
		}
	}
}

// traceTask names the project's first language model, which is the one that real tasks use.
func traceTask(tracer *telemetry.Tracer, p *project.Project, trace *engine.Trace) {
	if tracer == nil {
		return
	}
	var options telemetry.TaskOptions
	models, _ := p.Models() // they were checked before the task started
	if i := slices.IndexFunc(models, func(m project.Model) bool { return m.Endpoint != nil }); i >= 0 {
		options.Model = models[i].Endpoint
	}
	tracer.Task(trace, options)
}
