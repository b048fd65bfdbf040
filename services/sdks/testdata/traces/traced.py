"""Run a program of examples/agents under OpenTelemetry, and save its spans.

Usage: traced.py FRAMEWORK PROGRAM [ARGUMENT...]
"""

import runpy
import sys
from collections.abc import Sequence
from pathlib import Path

from google.protobuf.json_format import MessageToJson  # type: ignore[import-untyped]
from opentelemetry import trace
from opentelemetry.exporter.otlp.proto.common.trace_encoder import encode_spans
from opentelemetry.instrumentation.openai_agents import OpenAIAgentsInstrumentor
from opentelemetry.sdk.trace import ReadableSpan, TracerProvider
from opentelemetry.sdk.trace.export import (
    ConsoleSpanExporter,
    SimpleSpanProcessor,
    SpanExporter,
    SpanExportResult,
)
from pydantic_ai import Agent


class OTLPLines(SpanExporter):
    """Writes one OTLP request a line, as a collector's file exporter does."""

    def export(self, spans: Sequence[ReadableSpan]) -> SpanExportResult:
        """Append the spans."""
        with Path("otlp.jsonl").open("a") as out:
            print(MessageToJson(encode_spans(spans), indent=None), file=out)
        return SpanExportResult.SUCCESS


def main() -> None:
    """Write otlp.jsonl, and console.json as the SDK prints spans."""
    framework, *sys.argv = sys.argv[1:]
    with Path("console.json").open("a") as console:
        spans = TracerProvider()
        spans.add_span_processor(SimpleSpanProcessor(OTLPLines()))
        spans.add_span_processor(SimpleSpanProcessor(ConsoleSpanExporter(out=console)))
        trace.set_tracer_provider(spans)
        if framework == "pydantic-ai":
            Agent.instrument_all()
        else:
            OpenAIAgentsInstrumentor().instrument()
        runpy.run_path(sys.argv[0], run_name="__main__")


if __name__ == "__main__":
    main()
