package telemetry

import (
	"context"
	"strconv"
	"sync/atomic"

	sdktrace "go.opentelemetry.io/otel/sdk/trace"

	"github.com/skilldrill/skilldrill/internal/lazy"
)

// delivery counts what an exporter gets through, and keeps its errors from the SDK's global log.
type delivery struct {
	sdktrace.SpanExporter
	wanted  context.Context
	abandon context.CancelFunc

	progress            chan struct{}
	sent                atomic.Int64
	failure, unreported atomic.Pointer[error]
}

func newDelivery(exporter sdktrace.SpanExporter) *delivery {
	d := &delivery{SpanExporter: exporter, progress: make(chan struct{}, 1)}
	d.wanted, d.abandon = context.WithCancel(context.Background())
	return d
}

func (d *delivery) ExportSpans(_ context.Context, spans []sdktrace.ReadOnlySpan) error {
	if d.wanted.Err() != nil {
		return nil //nolint:nilerr // Close has already counted these as lost
	}
	err := d.SpanExporter.ExportSpans(d.wanted, spans)
	lost := lostOf(len(spans), err)
	if lost > 0 && d.wanted.Err() == nil {
		d.failure.Store(&err)
		d.unreported.Store(&err)
	}
	if lost == len(spans) {
		return nil
	}
	d.sent.Add(int64(len(spans) - lost))
	select {
	case d.progress <- struct{}{}:
	default:
	}
	return nil
}

// The exporter keeps this error's type to itself, so its wording is all there is to go by.
var partialSuccess = lazy.Regexp(`(?s)^(?:traces export: )?OTLP partial success: .*\((\d+) spans rejected\)$`)

// lostOf counts the spans of a batch that were not taken. A collector may reject only some, or none and give a warning.
func lostOf(batch int, err error) int {
	if err == nil {
		return 0
	}
	if found := partialSuccess().FindStringSubmatch(err.Error()); found != nil {
		rejected, _ := strconv.Atoi(found[1]) // the largest int, if it is larger still
		return min(rejected, batch)
	}
	return batch
}
