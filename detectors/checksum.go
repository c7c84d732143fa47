package detectors

import (
	"bytes"
	"encoding/binary"
	hexcode "encoding/hex"
	"hash/crc32"
	"math/bits"
	"strings"
)

// Checksum names a check digit scheme that an operator's [Rule] can require.
// Separators in the value are passed over.
type Checksum string

// The named checksums.
const (
	Luhn     Checksum = "luhn"
	Mod97    Checksum = "mod97" // ISO 7064 mod 97-10, letters counting 10 to 35
	Mod11    Checksum = "mod11" // weights from the length down to 1
	Verhoeff Checksum = "verhoeff"
)

var checksums = map[Checksum]check{Luhn: luhn, Mod97: mod97, Mod11: mod11, Verhoeff: verhoeff}

// A check accepts or rejects a whole value.
type check func(value []byte) bool

// digitBuffer has room for the digits of any identifier.
type digitBuffer [40]byte

// of returns the value's digits as the numbers 0 to 9.
func (d *digitBuffer) of(value []byte) []byte {
	digits := d[:0]
	for _, b := range value {
		if is(b, digit) && len(digits) < len(d) {
			digits = append(digits, b-'0')
		}
	}
	return digits
}

// weighted sums the digits times the weights, which repeat.
func weighted(digits []byte, weights ...int) int {
	sum := 0
	for i, d := range digits {
		sum += int(d) * weights[i%len(weights)]
	}
	return sum
}

// decimal reads digits made by digitBuffer as one number.
func decimal(digits []byte) int {
	n := 0
	for _, d := range digits {
		n = n*10 + int(d)
	}
	return n
}

func luhnSum(value []byte) int {
	doubled := [10]int{0, 2, 4, 6, 8, 1, 3, 5, 7, 9}
	sum, second := 0, false
	for i := len(value) - 1; i >= 0; i-- {
		d := value[i] - '0'
		if d > 9 {
			continue
		}
		if second {
			sum += doubled[d]
		} else {
			sum += int(d)
		}
		second = !second
	}
	return sum
}

func luhn(value []byte) bool { return luhnSum(value)%10 == 0 }

// base36 gives digits their value and letters 10 to 35.
func base36(b byte) int {
	if is(b, digit) {
		return int(b - '0')
	}
	return int(toLower(b)-'a') + 10
}

func remainder97(remainder int, value []byte) int {
	for _, b := range value {
		if is(b, digit) {
			remainder = (remainder*10 + base36(b)) % 97
		} else if is(b, letter) {
			remainder = (remainder*100 + base36(b)) % 97
		}
	}
	return remainder
}

func mod97(value []byte) bool { return remainder97(0, value) == 1 }

func mod11(value []byte) bool {
	var buffer digitBuffer
	digits, sum := buffer.of(value), 0
	for i, d := range digits {
		sum += int(d) * (len(digits) - i)
	}
	return sum%11 == 0
}

// elevenLess is the check digit of several national ids: 11 less the remainder by 11, or 0.
func elevenLess(sum int) byte {
	if sum%11 < 2 {
		return 0
	}
	return byte(11 - sum%11)
}

func verhoeff(value []byte) bool {
	permutation := [10]byte{1, 5, 7, 6, 2, 8, 3, 0, 9, 4}
	var buffer digitBuffer
	digits, product := buffer.of(value), byte(0)
	for i := range digits {
		d := digits[len(digits)-1-i]
		for range i % 8 {
			d = permutation[d]
		}
		// The product in the dihedral group of order 10: 0 to 4 rotate, 5 to 9 reflect.
		if product < 5 {
			product = (product+d)%5 + d/5*5
		} else {
			product = (product+10-d)%5 + (1-d/5)*5
		}
	}
	return product == 0
}

// crcBase62 checks GitHub and npm tokens: a prefix of 4, a body, and its CRC32 in 6 digits.
func crcBase62(token []byte) bool {
	const digits = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"
	split, written := len(token)-6, 0
	for _, b := range token[split:] {
		written = written*len(digits) + strings.IndexByte(digits, b)
	}
	return written == int(crc32.ChecksumIEEE(token[4:split]))
}

// crcBase36 checks GitLab's routable tokens, which end in 7 digits of CRC32.
func crcBase36(token []byte) bool {
	split, written := len(token)-7, uint64(0)
	for _, b := range token[split:] {
		written = written*36 + uint64(base36(b))
	}
	return written == uint64(crc32.ChecksumIEEE(token[:split]))
}

// crcHex checks Grafana tokens, which end in "_" and a CRC32, low byte first.
func crcHex(token []byte) bool {
	var written [4]byte
	split := len(token) - 8
	_, err := hexcode.Decode(written[:], token[split:])
	return err == nil && binary.LittleEndian.Uint32(written[:]) == crc32.ChecksumIEEE(token[:split-1])
}

// bech32 checks a string of BIP 173, in either case.
func bech32(value []byte) bool {
	const alphabet = "qpzry9x8gf2tvdw0s3jn54khce6mua7l"
	generator := [5]uint32{0x3b6a57b2, 0x26508e6d, 0x1ea119fa, 0x3d4233dd, 0x2a1462b3}
	sum := uint32(1)
	feed := func(v byte) {
		top := sum >> 25
		sum = sum&0x1ffffff<<5 ^ uint32(v)
		for ; top != 0; top &= top - 1 {
			sum ^= generator[bits.TrailingZeros32(top)]
		}
	}
	split := bytes.LastIndexByte(value, '1')
	for _, b := range value[:split] {
		feed(toLower(b) >> 5)
	}
	feed(0)
	for _, b := range value[:split] {
		feed(toLower(b) & 31)
	}
	for _, b := range value[split+1:] {
		feed(byte(strings.IndexByte(alphabet, toLower(b))))
	}
	return sum == 1
}
