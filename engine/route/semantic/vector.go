package semantic

import "math"

// Cosine is the likeness of two vectors of one size, from -1 to 1.
func Cosine(a, b []float32) float32 { return dot(unit(a), unit(b)) }

// dot keeps four sums, so that the processor need not wait for one.
func dot(a, b []float32) float32 {
	var s0, s1, s2, s3 float32
	for len(a) >= 4 && len(b) >= 4 {
		s0, s1, s2, s3 = s0+a[0]*b[0], s1+a[1]*b[1], s2+a[2]*b[2], s3+a[3]*b[3]
		a, b = a[4:], b[4:]
	}
	for i := range a {
		s0 += a[i] * b[i]
	}
	return s0 + s1 + s2 + s3
}

func addScaled(sum, vector []float32, factor float32) {
	for i, value := range vector {
		sum[i] += value * factor
	}
}

// unit returns a copy of length 1, or zeros for zeros.
func unit(vector []float32) []float32 {
	var squares float64
	for _, value := range vector {
		squares += float64(value) * float64(value)
	}
	scaled := make([]float32, len(vector))
	if squares > 0 {
		addScaled(scaled, vector, float32(1/math.Sqrt(squares)))
	}
	return scaled
}
