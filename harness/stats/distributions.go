package stats

import "math"

// AtMost is the chance of hits or fewer in n tries that each succeed with probability p.
func AtMost(hits, n int, p float64) float64 {
	switch {
	case hits < 0:
		return 0
	case hits >= n || p <= 0:
		return 1
	case p >= 1:
		return 0
	case float64(hits) > float64(n)*p: // the other tail is the small one
		return 1 - AtMost(n-hits-1, n, 1-p)
	}
	// Below the mean each term is smaller than the last, so the sum can stop once they no longer count.
	term := math.Exp(logChoose(n, hits) + float64(hits)*math.Log(p) + float64(n-hits)*math.Log1p(-p))
	sum := 0.0
	for k := hits; k >= 0 && sum+term != sum; k-- {
		sum += term
		term *= float64(k) / float64(n-k+1) * (1 - p) / p
	}
	return sum
}

func logChoose(n, k int) float64 { return logFactorial(n) - logFactorial(k) - logFactorial(n-k) }

func logFactorial(n int) float64 {
	value, _ := math.Lgamma(float64(n + 1))
	return value
}

func normalQuantile(p float64) float64 { return math.Sqrt2 * math.Erfinv(2*p-1) }

// tQuantile is the t within which 95% of Student's distribution lies. It is found by halving, as an angle.
func tQuantile(freedom int) float64 {
	low, high := 0.0, math.Pi/2
	for range 60 {
		if middle := (low + high) / 2; tWithin(middle, freedom) < 0.95 {
			low = middle
		} else {
			high = middle
		}
	}
	return math.Sqrt(float64(freedom)) * math.Tan(low)
}

// tWithin is the chance that |t| is below √freedom · tan(angle). For whole degrees of freedom it is a finite
// series in the powers of the cosine, odd or even as they are.
func tWithin(angle float64, freedom int) float64 {
	sin, cos := math.Sincos(angle)
	odd := freedom % 2
	sum, term := 0.0, math.Pow(cos, float64(odd))
	for power := odd; power <= freedom-2; power += 2 {
		sum += term
		term *= cos * cos * float64(power+1) / float64(power+2)
	}
	if odd == 1 {
		return (angle + sin*sum) * 2 / math.Pi
	}
	return sin * sum
}
