package skills

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"
)

// The types in this file check a manifest's values as they are decoded, so a mistake gets its own line.

// Seconds is a time above zero, written as a number of seconds or with a unit.
type Seconds time.Duration

// UnmarshalText reads either form.
func (t *Seconds) UnmarshalText(text []byte) error {
	written := strings.TrimSpace(string(text))
	duration, err := time.ParseDuration(written)
	if _, notBare := strconv.ParseFloat(written, 64); notBare == nil {
		duration, err = time.ParseDuration(written + "s")
	}
	if err != nil || duration <= 0 {
		return fmt.Errorf("%q is not a time above zero, such as 30 (seconds) or 2m", written)
	}
	*t = Seconds(duration)
	return nil
}

type retryCount int

func (c *retryCount) UnmarshalText(text []byte) error {
	count, err := strconv.Atoi(strings.TrimSpace(string(text)))
	if err != nil || count < 0 {
		return fmt.Errorf("%q is not a whole number of 0 or more", text)
	}
	*c = retryCount(count)
	return nil
}

type triggerPattern struct{ compiled *regexp.Regexp }

func (p *triggerPattern) UnmarshalText(text []byte) (err error) {
	p.compiled, err = regexp.Compile(string(text))
	return err
}
