package model

import "context"

// Provider speaks one maker's API. Timeouts, retries, limits, recordings and the masking of keys are
// done around it. It must be safe for concurrent use.
type Provider interface {
	// Fields returns the fields of a request's body that depend only on the tools and the settings.
	// A client marshals them once, and its exchanges add them to every request.
	Fields(tools []Tool) map[string]any
	// Send posts the question through the exchange, and reads the reply. The reply's Raw is what a
	// recording keeps: replayed through an exchange with an empty question, it must give the same reply.
	// An error that is not a *Failure is classified by the exchange's status and by ReadError.
	Send(ctx context.Context, question Question, exchange *Exchange) (Reply, error)
	// ReadError returns the error that a reply's body reports, or nil if it reports none.
	ReadError(body []byte) *ReportedError
}

// ReportedError is an error as an endpoint describes it.
type ReportedError struct {
	Message    string
	Code       string // the provider's own name for the error, if it has one
	Output     string // what the model wrote, if the error is about that
	Status     int    // the HTTP status that the body names; zero for none
	QuotaSpent bool
	Overloaded bool // which slowing down cures, as it does a 429
}

func (e *ReportedError) wording() string { return e.Code + " " + e.Message }

// Vendor describes a provider to the code that reads flags and project files.
type Vendor struct {
	// Prefix starts the name of a model that needs no entry in the project file, as in openai:NAME.
	Prefix string
	APIs   []API
	// Telemetry is its name in OpenTelemetry's gen_ai.provider.name.
	Telemetry string
	// BaseURL is the default address. The environment variable BaseURLEnv overrides it, and KeyEnv holds its key.
	BaseURL, BaseURLEnv, KeyEnv string
	// Reserved are the fields of a request that the provider writes, and that settings therefore cannot hold.
	Reserved []string
	// CacheReadFactor is the most that a cached token costs on any of its models, as a multiple of the price of
	// input. It is zero unless the maker promises both that price and that a marked prompt is cached.
	CacheReadFactor float64
	// ChooseAPI completes a config that names no API.
	ChooseAPI func(*Config)
	New       func(config Config, key string) Provider
}
