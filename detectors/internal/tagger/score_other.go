//go:build !amd64

package tagger

func (n Network) score(rows []uint16) float32 { return n.plainScore(rows) }
