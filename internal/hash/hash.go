// Package hash fingerprints plain data by its JSON. Stored files hold these hashes, so the method never changes.
package hash

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
)

// Of fingerprints some values.
func Of[T any](values []T) string {
	return Each(len(values), func(i int) any { return &values[i] })
}

// Each is Of for values that are made one at a time.
func Each(count int, value func(i int) any) string {
	hash := sha256.New()
	encoder := json.NewEncoder(hash)
	for i := range count {
		_ = encoder.Encode(value(i)) // plain data, into a hash
	}
	return hex.EncodeToString(hash.Sum(nil)[:8])
}
