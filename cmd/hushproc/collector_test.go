package main

import "testing"

func TestOnlyAHeavyLoadHastensTheCollector(t *testing.T) {
	const mb = 1 << 20
	for _, test := range []struct {
		inFlight      int64
		live, scanned uint64
		want          int
	}{
		{0, 100 * mb, mb, 100},
		{heavyLoad - 1, 0, 0, 100},
		{15 * mb, 100 * mb, 60 * mb, 30},
		{15 * mb, 100 * mb, mb, 10},
		{10 * mb, 20 * mb, mb, 200},
		{100 * mb, mostNeeded / 2, mb, 100},
		{100 * mb, mostNeeded, mb, 10},
	} {
		if got := growthPercent(test.inFlight, test.live, test.scanned); got != test.want {
			t.Errorf("%+v: got %d", test, got)
		}
	}
}
