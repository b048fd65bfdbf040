package telemetry

import (
	"context"
	"crypto/sha256"
	"fmt"
	"strings"
	"time"

	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/codes"
	"go.opentelemetry.io/otel/trace"
)

// span is a finished piece of work, with its parts.
type span struct {
	name       string
	client     bool
	start, end time.Time
	attributes []attribute.KeyValue
	errorType  string // empty if it went well
	children   []*span
}

// text leaves an empty value out. Invalid UTF-8 would make protobuf refuse the whole batch.
func (s *span) text(key, value string) {
	if value != "" {
		s.attributes = append(s.attributes, attribute.String(key, strings.ToValidUTF8(value, "\uFFFD")))
	}
}

// count leaves zero out, which means unknown.
func (s *span) count(key string, value int) {
	if value != 0 {
		s.attributes = append(s.attributes, attribute.Int(key, value))
	}
}

func (s *span) flag(key string, set bool) {
	if set {
		s.attributes = append(s.attributes, attribute.Bool(key, true))
	}
}

func (s *span) add(child *span) *span {
	s.children = append(s.children, child)
	return child
}

// send ends a tree of spans. The key decides its trace id, unless there is a TRACEPARENT.
func (t *Tracer) send(key string, root *span) {
	t.sendUnder(t.parent, &seed{key: key, start: root.start.UnixNano()}, root)
}

func (t *Tracer) sendUnder(ctx context.Context, ids *seed, s *span) {
	kind := trace.SpanKindInternal
	if s.client {
		kind = trace.SpanKindClient
	}
	s.text("error.type", s.errorType)
	ctx, made := t.tracer.Start(context.WithValue(ctx, seedKey{}, ids), strings.ToValidUTF8(strings.TrimSpace(s.name), "\uFFFD"),
		trace.WithTimestamp(s.start), trace.WithSpanKind(kind), trace.WithAttributes(s.attributes...))
	if s.errorType != "" {
		made.SetStatus(codes.Error, "")
	}
	for _, child := range s.children {
		t.sendUnder(ctx, ids, child)
	}
	if made.SpanContext().IsSampled() {
		t.made.Add(1)
	}
	made.End(trace.WithTimestamp(s.end))
}

// TraceID is the id of a task's trace, in any process: the first half of the SHA-256 of the task's id.
func TraceID(task string) trace.TraceID {
	sum := sha256.Sum256([]byte(task))
	return trace.TraceID(sum[:16])
}

type seedKey struct{}

// seed numbers the spans of one tree, so that a tree which is sent twice has the same ids.
type seed struct {
	key          string
	start, spans int64
}

type derivedIDs struct{}

func (g derivedIDs) NewIDs(ctx context.Context) (trace.TraceID, trace.SpanID) {
	id := TraceID(ctx.Value(seedKey{}).(*seed).key)
	return id, g.NewSpanID(ctx, id)
}

func (derivedIDs) NewSpanID(ctx context.Context, _ trace.TraceID) trace.SpanID {
	ids := ctx.Value(seedKey{}).(*seed)
	ids.spans++
	sum := sha256.Sum256(fmt.Append(nil, *ids))
	return trace.SpanID(sum[:8])
}
