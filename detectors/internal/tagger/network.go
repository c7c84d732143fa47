package tagger

import (
	"encoding/binary"
	"math"
)

// Width is the size of a network's hidden layer.
const Width = 32

// Network adds up a row of weights for each feature, drops the negative sums, and weighs the rest.
//
// It holds rows of Width bytes, each a weight plus 128, and then Width+1 little-endian float32s: the weight of
// each sum, and a bias.
type Network string

// NewNetwork rounds trained weights to bytes.
func NewNetwork(rows [][Width]float32, output [Width]float32, bias float32) Network {
	var largest [Width]float32
	for _, row := range rows {
		for i, weight := range row {
			largest[i] = max(largest[i], weight, -weight, math.SmallestNonzeroFloat32)
		}
	}
	var file []byte
	for _, row := range rows {
		for i, weight := range row {
			file = append(file, byte(128+int(math.Round(float64(weight/largest[i]*127)))))
		}
	}
	for i, weight := range output {
		file = binary.LittleEndian.AppendUint32(file, math.Float32bits(weight*largest[i]/127))
	}
	return Network(binary.LittleEndian.AppendUint32(file, math.Float32bits(bias)))
}

// output returns the weights of the sums, and the bias.
func (n Network) output() Network { return n[len(n)-4*(Width+1):] }

// plainScore adds four weights at a time, in the 16-bit lanes of a word. A lane has room for 257 rows.
func (n Network) plainScore(rows []uint16) float32 {
	const lanes = 0x00FF00FF00FF00FF
	// Each sum of whole words also holds that of its odd bytes, which is taken out afterwards.
	var allA, allB, allC, allD, oddA, oddB, oddC, oddD uint64
	for _, row := range rows {
		weights := n[int(row)*Width:][:Width]
		a, b, c, d := weights.word(0), weights.word(8), weights.word(16), weights.word(24)
		allA, allB, allC, allD = allA+a, allB+b, allC+c, allD+d
		oddA, oddB, oddC, oddD = oddA+a>>8&lanes, oddB+b>>8&lanes, oddC+c>>8&lanes, oddD+d>>8&lanes
	}
	odd := [...]uint64{oddA, oddB, oddC, oddD}
	even := [...]uint64{allA - oddA<<8, allB - oddB<<8, allC - oddC<<8, allD - oddD<<8}
	output, offset := n.output(), 128*len(rows)
	score := output.float(Width)
	for i := 0; i < Width; i += 2 {
		shift := i % 8 * 8
		score += float32(max(0, int(uint16(even[i/8]>>shift))-offset)) * output.float(i)
		score += float32(max(0, int(uint16(odd[i/8]>>shift))-offset)) * output.float(i+1)
	}
	return score
}

func (n Network) word(at int) uint64 { return binary.LittleEndian.Uint64([]byte(n[at : at+8])) }

func (n Network) float(i int) float32 {
	return math.Float32frombits(binary.LittleEndian.Uint32([]byte(n[4*i : 4*i+4])))
}
