package tasks

import (
	"time"

	"github.com/skilldrill/skilldrill/engine"
	"github.com/skilldrill/skilldrill/engine/durable"
	"github.com/skilldrill/skilldrill/engine/task"
	"github.com/skilldrill/skilldrill/harness/telemetry"
)

// sendSpans sends what a task has done since it last rested. So each span goes once, from whichever
// process brings the task to rest, and that covers the work of one that crashed.
func (s *Service) sendSpans(t *durable.Task) {
	tracer := s.tracer()
	if tracer == nil {
		return
	}
	trace := t.Trace()
	options := telemetry.TaskOptions{Since: previousRest(trace)}
	s.mu.Lock()
	if at := s.sites[placeOf(t.Order.Setting)]; at != nil {
		options.Model = at.model.Endpoint
	}
	s.mu.Unlock()
	tracer.Task(trace, options)
	if err := tracer.Trouble(); err != nil {
		s.options.Warn(err)
	}
}

func previousRest(trace *engine.Trace) (since time.Time) {
	for _, event := range trace.Events {
		rests := event.Step == "" && !durable.Summary{State: task.StateName(event.To)}.Runnable()
		if rests && event.At.Before(trace.Events[len(trace.Events)-1].At) {
			since = event.At
		}
	}
	return since
}

// tracer is nil unless an endpoint is set. Its trouble is never more than a warning.
func (s *Service) tracer() *telemetry.Tracer {
	s.tracing.Do(func() {
		var err error
		if s.spans, err = telemetry.Open(s.options.Getenv); err != nil {
			s.options.Warn(err)
		}
	})
	return s.spans
}
