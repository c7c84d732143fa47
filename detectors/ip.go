package detectors

import (
	"bytes"
	"net/netip"
)

var ipv4Shape = mustShape(`\d{1,3}(\.\d{1,3}){3}`)

// wellKnown addresses are public resolvers, which name nobody.
var wellKnown = words(`8.8.8.8 8.8.4.4 1.1.1.1 1.0.0.1 9.9.9.9 208.67.222.222 208.67.220.220`)

// ipv4At returns the address of a host at text[at]: not a network, a mask or the loopback.
func ipv4At(text []byte, at int) (octets [4]byte, end int) {
	end = ipv4Shape.longest(text, at)
	if end == 0 || !endsValue(text, end) || isAt(text, end, dot) && isAt(text, end+1, lower) {
		return octets, 0
	}
	for i, start := 0, at; i < len(octets); i++ {
		var buffer digitBuffer
		next := skip(text, start, digit)
		value := decimal(buffer.of(text[start:next]))
		if value > 255 || text[start] == '0' && next-start > 1 {
			return octets, 0
		}
		octets[i], start = byte(value), next+1
	}
	if !netip.AddrFrom4(octets).IsGlobalUnicast() || octets[0] == 0 || octets[0] >= 240 || octets[3] == 0 || wellKnown.has(text[at:end]) {
		return octets, 0
	}
	return octets, end
}

func readIPv4(text []byte, at int) int {
	_, end := ipv4At(text, at)
	return end
}

// readPublicIPv4 is for addresses with no label. Small numbers are more often a version or a section.
func readPublicIPv4(text []byte, at int) int {
	const largestVersionPart = 31
	octets, end := ipv4At(text, at)
	isProductVersion := oneOf(byteAt(text, at-1), "/@") && isAt(text, at-2, letter) || hasAt(text, at-2, "==")
	large := 0
	for _, octet := range octets {
		if octet > largestVersionPart {
			large++
		}
	}
	if end == 0 || netip.AddrFrom4(octets).IsPrivate() || isProductVersion || large == 0 || large == 1 && octets[0] < 10 {
		return 0
	}
	return end
}

// readIPv6 reads a global address, which opens with 2 and three more hex digits.
func readIPv6(text []byte, at int) int {
	if byteAt(text, at) != '2' || byteAt(text, at+4) != ':' || byteAt(text, at-1) == ':' && isAt(text, at-2, digit) {
		return 0
	}
	end, groups := at, 0
	for i := at; groups < 8; groups++ {
		next := skipUpTo(text, i, hex, 4)
		if next == i {
			break
		}
		end, i = next, next
		if hasAt(text, i, "::") {
			i++
		}
		if byteAt(text, i) != ':' {
			groups++
			break
		}
		i++
	}
	if gaps := bytes.Count(text[at:end], []byte("::")); groups < 3 || gaps > 1 || (gaps == 0) != (groups == 8) || isAt(text, end, alnum) {
		return 0
	}
	return end
}

func readIP(text []byte, at int) int { return max(readIPv4(text, at), readIPv6(text, at)) }
