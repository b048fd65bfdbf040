package record

import "github.com/skilldrill/skilldrill/engine/model"

// A record gets the lowest version whose readers would judge it rightly.
const (
	// FormatVersion is that of a record of plain cases, put to builtin or to a model with tools.
	FormatVersion = 1
	// RouterFormatVersion is that of a record or baseline with any other way of routing, or with terms on a case.
	RouterFormatVersion = 2
)

// OldestFormat is the first version of records and baselines whose readers know how this model is asked.
func (m Model) OldestFormat() int {
	if m.Router != nil || m.Embeds() || m.Threshold != 0 || m.Tiers != nil || m.Endpoint != nil && m.Endpoint.Offer != model.AsTools {
		return RouterFormatVersion
	}
	return FormatVersion
}
