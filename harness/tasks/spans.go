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
	s.tracing.Do(func() { s.spans = telemetry.Open(s.options.Getenv, s.options.Warn) })
	if s.spans == nil {
		return
	}
	trace := t.Trace()
	options := telemetry.TaskOptions{Since: previousRest(trace)}
	s.mu.Lock()
	if at := s.loaded[openingOf(t.Order.Setting)]; at != nil {
		options.Model = at.model.Endpoint
	}
	s.mu.Unlock()
	s.spans.Task(trace, options)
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
