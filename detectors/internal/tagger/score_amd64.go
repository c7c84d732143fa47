package tagger

// score is plainScore in SSE2, which every amd64 processor has. It takes a quarter of the time.
func (n Network) score(rows []uint16) float32 {
	output := n.output()
	sum, fits := weighRows(n[:len(n)-len(output)], output, rows)
	if !fits {
		panic("tagger: the network has no such row")
	}
	return sum + output.float(Width)
}

//go:noescape
func weighRows(weights, output Network, rows []uint16) (sum float32, fits bool)
