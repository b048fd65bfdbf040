package telemetry

import (
	"net/http"
	"net/http/httptest"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	collected "go.opentelemetry.io/proto/otlp/collector/trace/v1"
	"google.golang.org/protobuf/proto"

	"github.com/skilldrill/skilldrill/engine"
)

var _ = DescribeTable("A collector that reports a partial success", func(rejected int64, outcome OmegaMatcher) {
	reply, err := proto.Marshal(&collected.ExportTraceServiceResponse{
		PartialSuccess: &collected.ExportTracePartialSuccess{RejectedSpans: rejected, ErrorMessage: "too old"},
	})
	Expect(err).NotTo(HaveOccurred())
	collector := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/x-protobuf")
		_, _ = w.Write(reply)
	}))
	DeferCleanup(collector.Close)
	var warning error
	environment := map[string]string{"OTEL_EXPORTER_OTLP_ENDPOINT": collector.URL}
	tracer := Open(func(name string) string { return environment[name] }, func(err error) { warning = err })
	Expect(warning).NotTo(HaveOccurred())
	for _, key := range []string{"a", "b", "c"} {
		tracer.send(key, &span{name: key, start: time.Unix(1, 0), end: time.Unix(2, 0)})
	}
	Expect(tracer.provider.ForceFlush(GinkgoT().Context())).To(Succeed())
	tracer.Task(&engine.Trace{}, TaskOptions{})
	Expect(warning != nil).To(Equal(rejected > 0))
	tracer.Close()
	Expect(warning).To(outcome)
},
	Entry("has lost nothing if it only warns", int64(0), Succeed()),
	Entry("has lost only the spans that it rejects", int64(1), MatchError(MatchRegexp("^1 of 3 spans .*too old"))),
)
