package marks_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/hushproc/hushproc/internal/marks"
)

func TestMarksAgreeWithAListOfFlags(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for length := range 300 {
		m, flags := marks.New(length), make([]bool, length)
		anyRange := func() (start, end int) {
			start = random.IntN(length + 1)
			return start, start + random.IntN(length-start+1)
		}
		for range 3 {
			start, end := anyRange()
			for m.Set(start, end); start < end; start++ {
				flags[start] = true
			}
		}
		for range 50 {
			if start, end := anyRange(); m.All(start, end) == slices.Contains(flags[start:end], false) {
				t.Fatalf("of %d bytes, All(%d, %d) = %v", length, start, end, m.All(start, end))
			}
		}
	}
}
