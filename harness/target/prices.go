package target

import (
	"cmp"

	"github.com/skilldrill/skilldrill/engine/model"
)

// What Anthropic charges for a token that it writes to its prompt cache, as a multiple of the price of input.
const (
	cacheWriteFactor     = 1.25
	cacheWriteHourFactor = 2
)

// Prices are for a million tokens, in any one currency. Reasoning is paid for as output.
type Prices struct {
	Input  float64 `json:"input"`
	Output float64 `json:"output"`
	// CacheRead is the price of Input when it is nil, since the discount differs from model to model.
	CacheRead *float64 `json:"cache_read,omitempty"`
	// CacheWrite and CacheWriteHour follow from Input when they are nil.
	CacheWrite     *float64 `json:"cache_write,omitempty"`
	CacheWriteHour *float64 `json:"cache_write_1h,omitempty"`
}

// At returns the prices with the vendor's discount for cached tokens, unless they name their own. It is nil for nil.
func (p *Prices) At(vendor model.Vendor) *Prices {
	if p == nil || p.CacheRead != nil || vendor.CacheReadFactor == 0 {
		return p
	}
	discounted := *p
	discounted.CacheRead = new(p.Input * vendor.CacheReadFactor)
	return &discounted
}

// Cost prices some tokens.
func (p Prices) Cost(tokens model.Usage) float64 {
	read, write, writeHour := p.cached()
	return (float64(max(0, tokens.Input-tokens.CacheRead-tokens.CacheWrite))*p.Input +
		float64(tokens.CacheRead)*read +
		float64(max(0, tokens.CacheWrite-tokens.CacheWriteHour))*write +
		float64(tokens.CacheWriteHour)*writeHour +
		float64(tokens.Output)*p.Output) / 1e6
}

func (p Prices) cached() (read, write, writeHour float64) {
	return *cmp.Or(p.CacheRead, &p.Input),
		*cmp.Or(p.CacheWrite, new(p.Input*cacheWriteFactor)),
		*cmp.Or(p.CacheWriteHour, new(p.Input*cacheWriteHourFactor))
}

func (p Prices) lowest() float64 {
	read, write, writeHour := p.cached()
	return min(p.Input, p.Output, read, write, writeHour)
}
