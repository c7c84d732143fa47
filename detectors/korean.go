package detectors

import (
	"bytes"
	"strings"
	"unicode/utf8"
)

// A syllables value is a set of Hangul syllables.
type syllables [('힣'-'가')/64 + 1]uint64

func newSyllables(list string) *syllables {
	var set syllables
	for _, r := range strings.Join(strings.Fields(list), "") {
		set[(r-'가')/64] |= 1 << ((r - '가') % 64)
	}
	return &set
}

func (s *syllables) hasAt(text []byte, at int) bool {
	if !hangulAt(text, at) {
		return false
	}
	r, _ := utf8.DecodeRune(text[at:])
	return s[(r-'가')/64]>>((r-'가')%64)&1 != 0
}

var (
	surnames = newSyllables(`김이박최정강조윤장임한오서신권황안송전홍유고문양손배백허남심노하곽성차주우구민류나진지엄채원천방공현함변염여추도소석선설마길연위표명기반라왕금옥육인맹제모탁국어은편용예경봉`)
	// The syllables that commonly open and close a given name.
	givenFirsts = newSyllables(`권금덕복설송초가건경광규근기나남다대도동두명문미민범병보상서석선성세소수숙순슬승시아연영예오옥용우원유윤은인일자재정종주준중지진찬창채철춘충태하한해현형혜호홍화효희`)
	givenLasts  = newSyllables(`겸결길라양언익향후경곤관광구국규균근기나남늘람래련렬률름리린림만모미민배범별복봉빈상서석선섭성솔수숙순슬승식신아안애연열엽영예오옥완용우욱운웅원유윤율은인일임자재정제종주준중지진찬채철태택표필하학한해헌혁현형혜호홍화환훈휘희`)
	// nameTails are the particles and honorifics that attach to a name.
	nameTails = newSyllables(`은는이가을를의과와님씨입에께으로도`)

	// A stem and an ending make a word, not a name: 구성은, 이용자.
	nounStems   = words(`구성 선정 조정 지원 이용 정상 인원 공지 진도 신용 안정 전문 기준 우수 연구 유지 고용 임금 주문 배송 전송 정기 한도 변경 인상 임원 방문 설명 연기 최종 최초 기재 주소`)
	nounEndings = newSyllables(`은인자성일서만`)

	// commonNouns are spelled like names.
	commonNouns = words(`이용자 신청인 주민인 고용주 임대인 임차인 공동인 신규인 소유자 가입자 원재자 전문성 안정성 정상화 성수기 유동성 공유자 연구원 조정안 주상복
		인상안 기준일 정규화 신용인 우수성 지원자 지원서 진정서 진정인 정기성 기상원 고도화 최종안 유의미 소유주 지도자 조정원 선정자 신원인 공정성 안정화
		전문인 강의안 정의서 제정안 우선순 인수인 양수인 양도인 공인중 최우수 최우선 한의원 구성원 임상의 전보자 장기수 이의신 노동자 배우자 기재자 위원회
		예금주 고용인 주문서 한동안 임금인 최초인`)
)

// isKoreanName accepts three syllables that are spelled as names are.
func isKoreanName(word []byte) bool {
	return len(word) == 3*hangulSize && surnames.hasAt(word, 0) && givenFirsts.hasAt(word, hangulSize) &&
		givenLasts.hasAt(word, 2*hangulSize) && !commonNouns.has(word) &&
		(!nounEndings.hasAt(word, 2*hangulSize) || !nounStems.has(word[:2*hangulSize]))
}

// readKoreanName reads a surname and up to three syllables, less any particle.
func readKoreanName(text []byte, at int) int {
	if !surnames.hasAt(text, at) {
		return 0
	}
	end, usual := skipHangul(text, at, 5), at+3*hangulSize
	switch {
	case end > usual && nameTails.hasAt(text, usual) && isKoreanName(text[at:usual]):
		return usual
	case end-at < 2*hangulSize || end-at > 4*hangulSize,
		end-at == 2*hangulSize && !givenLasts.hasAt(text, at+hangulSize) && !givenFirsts.hasAt(text, at+hangulSize):
		return 0
	}
	return end
}

// findNameAfterRole finds the name in "예금주 홍길동".
func findNameAfterRole(text []byte, at int) (start, end int, ok bool) {
	start = skipUpTo(text, skipHangul(text, at, 6), blank, maxPadding)
	end = readKoreanName(text, start)
	return start, end, end > 0 && isKoreanName(text[start:end])
}

// findNameBeforeTitle finds the name in "홍길동 과장" and "홍길동님".
func findNameBeforeTitle(text []byte, at int) (start, end int, ok bool) {
	start = at - 3*hangulSize
	return start, at, start >= 0 && !hangulAt(text, start-hangulSize) && isKoreanName(text[start:at])
}

var (
	provinces = words(`서울 서울시 서울특별시 부산 부산시 부산광역시 대구 대구시 대구광역시 인천 인천시 인천광역시 광주 광주시 광주광역시 대전 대전시 대전광역시
		울산 울산시 울산광역시 세종 세종시 세종특별자치시 경기 경기도 강원 강원도 강원특별자치도 충북 충청북도 충남 충청남도 전북 전라북도 전북특별자치도
		전남 전라남도 경북 경상북도 경남 경상남도 제주 제주도 제주특별자치도`)
	districtEnds = newSyllables(`시군구`)
	townEnds     = newSyllables(`읍면동리`)
	streetEnds   = newSyllables(`로길동리가`)
	houseNumber  = mustShape(`(산 ?)?\d{1,5}(-\d{1,4})?(번지)?`)
	sideStreet   = mustShape(`\d{1,4}(번|[가나다라]번?)?길 `)
	blockAndFlat = mustShape(`, \d{3,4}-\d{3,4}`)
	dwelling     = mustShape(`(지하 ?|제)?[0-9A-Z]{1,4}(-\d{1,4})?(동|호|층|단지)`)
)

func koreanWordEnd(text []byte, at int) int {
	for limit := at + maxNameLength; at < limit; {
		if hangulAt(text, at) {
			at += hangulSize
		} else if isAt(text, at, alnum) {
			at++
		} else {
			break
		}
	}
	return at
}

// findKoreanAddress reads outwards from the end of a street's name and the first digit after it.
func findKoreanAddress(text []byte, at int) (start, end int, ok bool) {
	end = skipUpTo(text, at+hangulSize, blank, 1)
	if side := sideStreet.longest(text, end); side > 0 {
		end = side
	}
	if end = houseNumber.longest(text, end); end == 0 {
		return 0, 0, false
	}
	start = koreanWordStart(text, at)
	districts := 0
	for range 4 {
		if start == at || byteAt(text, start-1) != ' ' {
			break
		}
		word, last := koreanWordStart(text, start-1), start-1-hangulSize
		if provinces.has(text[word : start-1]) {
			start, districts = word, districts+2
			break
		}
		if word > last-hangulSize && !hasAt(text, word, "구") || !districtEnds.hasAt(text, last) && (districts > 0 || !townEnds.hasAt(text, last)) {
			break
		}
		if start = word; districtEnds.hasAt(text, last) {
			districts++
		}
	}
	// One district alone could be any word that ends alike, unless no counter follows the number.
	if districts == 0 || districts == 1 && hangulAt(text, end) && !nameTails.hasAt(text, end) || isAt(text, end, alnum) {
		return 0, 0, false
	}
	return start, withDwelling(text, end), true
}

func koreanWordStart(text []byte, end int) int {
	for limit := end - maxNameLength; end > limit; {
		if hangulAt(text, end-hangulSize) {
			end -= hangulSize
		} else if isAt(text, end-1, digit) && (hangulAt(text, end) || isAt(text, end, digit)) {
			end--
		} else {
			break
		}
	}
	return end
}

// withDwelling takes in a building's name, block, floor and flat, and the district in brackets.
func withDwelling(text []byte, end int) int {
	if next := blockAndFlat.longest(text, end); next > 0 && endsValue(text, next) && !hangulAt(text, next) {
		end = next
	}
	for at, names := end, 0; names <= 2; {
		if byteAt(text, at) == ',' {
			at++
		}
		if byteAt(text, at) != ' ' {
			break
		}
		if next := dwelling.longest(text, at+1); next > 0 {
			end, at = next, next
			continue
		}
		if at, names = koreanWordEnd(text, at+1), names+1; byteAt(text, at-1) == ' ' {
			break
		}
	}
	if hasAt(text, end, " (") {
		inner := text[end+2 : min(len(text), end+maxNameLength)]
		if closing := bytes.IndexByte(inner, ')'); closing > 0 && townEnds.hasAt(inner, koreanWordEnd(inner, 0)-hangulSize) {
			return end + len(" (") + closing + 1
		}
	}
	return end
}

// isKoreanAddress accepts a labelled value that names a district or a street.
func isKoreanAddress(value []byte) bool {
	if len(value) > maxAddress || classesIn(value)&digit == 0 {
		return false
	}
	for word := range bytes.FieldsSeq(value) {
		if last := len(word) - hangulSize; last > 0 && (districtEnds.hasAt(word, last) || streetEnds.hasAt(word, last)) {
			return true
		}
	}
	return false
}
