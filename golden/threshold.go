package golden

import (
	"fmt"
	"math/big"
	"strconv"
	"strings"

	"github.com/skilldrill/skilldrill/internal/lazy"
)

// Threshold is a share from 0 to 1, written 8/10, 80% or 0.8. It compares exactly, so that
// 8 of 10 meets 0.8 and 799 of 1,000 does not.
type Threshold struct {
	written string
	share   *big.Rat
	outOf   int
}

var thresholdForm = lazy.Regexp(`^(?:(\d{1,9})/(\d{1,9})|(\d+\.?\d*|\.\d+)(%?))$`)

// ParseThreshold reads a threshold in any of its three forms.
func ParseThreshold(text string) (Threshold, error) {
	threshold := Threshold{written: strings.Join(strings.Fields(text), "")}
	parts := thresholdForm().FindStringSubmatch(threshold.written)
	switch {
	case parts == nil:
	case parts[1] != "":
		hits, _ := strconv.Atoi(parts[1])
		if threshold.outOf, _ = strconv.Atoi(parts[2]); threshold.outOf > 0 {
			threshold.share = big.NewRat(int64(hits), int64(threshold.outOf))
		}
	default:
		threshold.share, _ = new(big.Rat).SetString(parts[3])
		if parts[4] == "%" {
			threshold.share.Quo(threshold.share, big.NewRat(100, 1))
		}
	}
	if threshold.share == nil || threshold.share.Cmp(big.NewRat(1, 1)) > 0 {
		return Threshold{}, fmt.Errorf("%q is not a share from 0 to 1; write it as 8/10, 80%% or 0.8", text)
	}
	return threshold, nil
}

// OutOf returns the threshold "hits of total".
func OutOf(hits, total int) Threshold {
	return Threshold{written: fmt.Sprintf("%d/%d", hits, total), share: big.NewRat(int64(hits), int64(total)), outOf: total}
}

// Compare returns -1, 0 or 1 as hits/total is below, at or above the threshold. total must be positive.
func (t Threshold) Compare(hits, total int) int {
	return big.NewRat(int64(hits), int64(total)).Cmp(t.share)
}

// Float returns the share, for statistics; gates use Compare.
func (t Threshold) Float() float64 {
	share, _ := t.share.Float64()
	return share
}

// Denominator is the 10 of 8/10, and zero for the other forms.
func (t Threshold) Denominator() int { return t.outOf }

func (t Threshold) String() string { return t.written }

// MarshalText returns the threshold as it was written.
func (t Threshold) MarshalText() ([]byte, error) { return []byte(t.written), nil }

// UnmarshalText is ParseThreshold for decoders.
func (t *Threshold) UnmarshalText(text []byte) (err error) {
	*t, err = ParseThreshold(string(text))
	return err
}
