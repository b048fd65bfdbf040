package lexical

import "math"

// Span is a range of bars that all give one answer to a request. The zero Span holds none.
type Span struct{ Above, UpTo float64 }

// EveryBar is the span of an answer before any confidence has been held against the bar.
func EveryBar() Span { return Span{math.Inf(-1), math.Inf(1)} }

// Holds reports whether a bar is in the span.
func (s Span) Holds(bar float64) bool { return s.Above < bar && bar <= s.UpTo }

// Reaches reports whether a confidence reaches the bar, and narrows the span to the bars that would say the same.
func (s *Span) Reaches(confidence, bar float64) bool {
	if confidence >= bar {
		s.UpTo = min(s.UpTo, confidence)
		return true
	}
	s.Above = max(s.Above, confidence)
	return false
}

func (s Span) within(other Span) Span {
	return Span{max(s.Above, other.Above), min(s.UpTo, other.UpTo)}
}
