package main

import "github.com/skilldrill/skilldrill/harness/telemetry"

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
