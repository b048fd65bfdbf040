// Package telemetry sends OpenTelemetry spans for trials, tasks, steps and model calls.
//
// Spans are built after the fact, from what was recorded, so tracing cannot change what it shows.
// They hold names, counts and kinds of failure: never an input, a prompt, a reply or an error's text.
package telemetry

import (
	"context"
	"errors"
	"fmt"
	"sync/atomic"
	"time"

	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/exporters/otlp/otlptrace/otlptracehttp"
	"go.opentelemetry.io/otel/propagation"
	"go.opentelemetry.io/otel/sdk/resource"
	sdktrace "go.opentelemetry.io/otel/sdk/trace"
	"go.opentelemetry.io/otel/trace"
)

const (
	// A run never waits for the collector, so the queue holds all of a large one.
	queueSize = 100_000
	batchSize = 1024
	// Close waits for as long as the collector keeps taking spans, within these bounds.
	longestSilence = 1500 * time.Millisecond
	longestClose   = 30 * time.Second
)

// Tracer sends spans. It is safe for concurrent use, and a nil one does nothing.
type Tracer struct {
	provider *sdktrace.TracerProvider
	tracer   trace.Tracer
	parent   context.Context // holds TRACEPARENT, if there is one
	delivery *delivery
	made     atomic.Int64
	warn     func(error)
}

// Open returns nil unless the environment names an endpoint. Trouble with tracing is never more than a warning.
func Open(getenv func(string) string, warn func(error)) *Tracer {
	t, err := open(getenv, warn)
	if err != nil {
		warn(fmt.Errorf("no spans are sent: %w", err))
	}
	return t
}

// Headers, certificates, the sampler and the resource are read by the SDK, from the process's own environment.
func open(getenv func(string) string, warn func(error)) (*Tracer, error) {
	endpoint, err := endpointOf(getenv)
	if endpoint == "" {
		return nil, err
	}
	ctx := context.Background()
	retry := otlptracehttp.RetryConfig{Enabled: true, InitialInterval: 200 * time.Millisecond, MaxInterval: 5 * time.Second, MaxElapsedTime: time.Minute}
	exporter, err := otlptracehttp.New(ctx, otlptracehttp.WithEndpointURL(endpoint), otlptracehttp.WithRetry(retry))
	if err != nil {
		return nil, err
	}
	service, err := resource.New(ctx, resource.WithAttributes(attribute.String("service.name", "skilldrill")), resource.WithTelemetrySDK(), resource.WithFromEnv())
	if err != nil {
		return nil, fmt.Errorf("OTEL_RESOURCE_ATTRIBUTES: %w", err)
	}
	t := &Tracer{delivery: newDelivery(exporter), warn: warn}
	t.parent = propagation.TraceContext{}.Extract(ctx, propagation.MapCarrier{"traceparent": getenv("TRACEPARENT"), "tracestate": getenv("TRACESTATE")})
	t.provider = sdktrace.NewTracerProvider(sdktrace.WithResource(service), sdktrace.WithIDGenerator(derivedIDs{}),
		sdktrace.WithBatcher(t.delivery, sdktrace.WithMaxQueueSize(queueSize), sdktrace.WithMaxExportBatchSize(batchSize)))
	t.tracer = t.provider.Tracer("github.com/skilldrill/skilldrill")
	return t, nil
}

// Close sends what is left. It warns of the spans that the collector did not acknowledge.
func (t *Tracer) Close() {
	if t == nil {
		return
	}
	defer t.delivery.abandon()
	closed := make(chan struct{})
	go func() {
		defer close(closed)
		_ = t.provider.Shutdown(context.Background()) // the counts say all that it could
	}()
	why := t.await(closed)
	if failure := t.delivery.failure.Load(); failure != nil {
		why = *failure
	}
	if made, sent := t.made.Load(), t.delivery.sent.Load(); sent < made {
		t.warn(fmt.Errorf("%d of %d spans may not have reached the collector: %w", made-sent, made, why))
	}
}

// await returns the reason for any loss that no failed request explains.
func (t *Tracer) await(closed <-chan struct{}) error {
	limit := time.After(longestClose)
	for {
		select {
		case <-closed:
			return fmt.Errorf("more than %d were waiting at once", queueSize)
		case <-t.delivery.progress:
		case <-time.After(longestSilence):
			return fmt.Errorf("it accepted no spans for %s", longestSilence)
		case <-limit:
			return errors.New("it is too slow")
		}
	}
}
