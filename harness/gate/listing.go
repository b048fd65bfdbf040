package gate

import "github.com/skilldrill/skilldrill/harness/summary"

// listingGaps says what the models never saw.
func listingGaps(models []summary.Model) (gaps []string) {
	for i := range models {
		listing := models[i].Listing
		if listing == nil || listing.Worst.String() == "" {
			continue
		}
		gap := listing.Worst.String()
		if len(models) > 1 {
			gap += " on " + models[i].Name
		}
		gaps = append(gaps, gap)
	}
	return gaps
}
