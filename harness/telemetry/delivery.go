package telemetry

import (
	"context"
	"sync/atomic"

	sdktrace "go.opentelemetry.io/otel/sdk/trace"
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
	if err := d.SpanExporter.ExportSpans(d.wanted, spans); err != nil {
		if d.wanted.Err() == nil {
			d.failure.Store(&err)
			d.unreported.Store(&err)
		}
		return nil
	}
	d.sent.Add(int64(len(spans)))
	select {
	case d.progress <- struct{}{}:
	default:
	}
	return nil
}
