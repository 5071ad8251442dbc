package query_test

import (
	"math"
	"math/bits"
	"testing"

	"srmlab/query"
)

// The estimate must equal the share of all k-subsets that hold a passing sample.
func TestPassAtKAgainstCounting(t *testing.T) {
	for n := 1; n <= 9; n++ {
		for c := 0; c <= n; c++ {
			for k := 1; k <= n+1; k++ {
				subsets, passing := 0.0, 0.0
				for subset := range uint(1) << n {
					if bits.OnesCount(subset) == k {
						if subsets++; subset&(1<<c-1) != 0 {
							passing++
						}
					}
				}
				got, defined := query.PassAtK(n, c, k)
				if defined != (k <= n) || defined && math.Abs(got-passing/subsets) > 1e-12 {
					t.Errorf("n=%d c=%d k=%d: got %v, %v; want %v", n, c, k, got, defined, passing/subsets)
				}
			}
		}
	}
}
