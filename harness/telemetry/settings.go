package telemetry

import (
	"fmt"
	"net/url"
	"strings"

	"golang.org/x/net/http/httpguts"
)

// endpointOf returns the URL to post spans to, or "" when tracing is off. It refuses what the SDK
// would replace with localhost, or print. No value is quoted, since any may hold a secret.
func endpointOf(getenv func(string) string) (string, error) {
	setting := func(suffix string) (name, value string) {
		for _, name = range []string{"OTEL_EXPORTER_OTLP_TRACES_" + suffix, "OTEL_EXPORTER_OTLP_" + suffix} {
			if value = strings.TrimSpace(getenv(name)); value != "" {
				break
			}
		}
		return name, value
	}
	is := func(name, value string) bool { return strings.EqualFold(strings.TrimSpace(getenv(name)), value) }

	name, address := setting("ENDPOINT")
	if address == "" || is("OTEL_SDK_DISABLED", "true") || is("OTEL_TRACES_EXPORTER", "none") {
		return "", nil
	}
	endpoint, err := url.Parse(address)
	if err != nil || endpoint.Host == "" || endpoint.Scheme != "http" && endpoint.Scheme != "https" {
		return "", fmt.Errorf("%s must look like http://127.0.0.1:4318", name)
	}
	if name == "OTEL_EXPORTER_OTLP_ENDPOINT" {
		endpoint = endpoint.JoinPath("v1", "traces")
	} else if endpoint.Path == "" {
		endpoint.Path = "/"
	}
	if name, protocol := setting("PROTOCOL"); protocol != "" && !is(name, "http/protobuf") {
		return "", fmt.Errorf("%s must be http/protobuf; OTEL_EXPORTER_OTLP_TRACES_PROTOCOL and _TRACES_ENDPOINT can set traces apart", name)
	}
	for _, name := range []string{"OTEL_EXPORTER_OTLP_HEADERS", "OTEL_EXPORTER_OTLP_TRACES_HEADERS"} {
		if headers := strings.TrimSpace(getenv(name)); headers != "" && !soundHeaders(headers) {
			return "", fmt.Errorf("%s must look like name=value,name=value, with percent-encoded values", name)
		}
	}
	return endpoint.String(), nil
}

func soundHeaders(list string) bool {
	for pair := range strings.SplitSeq(list, ",") {
		name, value, found := strings.Cut(pair, "=")
		if _, err := url.PathUnescape(value); err != nil || !found || !httpguts.ValidHeaderFieldName(strings.TrimSpace(name)) {
			return false
		}
	}
	return true
}
