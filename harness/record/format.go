package record

import "github.com/skilldrill/skilldrill/engine/model"

// OldestFormat is the first version of records and baselines whose readers know how this model is asked.
func (m Model) OldestFormat() int {
	if m.Router != nil || m.Embeds() || m.Threshold != 0 || m.Tiers != nil || m.Endpoint != nil && m.Endpoint.Offer != model.AsTools {
		return RouterFormatVersion
	}
	return FormatVersion
}
