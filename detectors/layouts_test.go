package detectors

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"mime/quotedprintable"
	"slices"
	"strconv"
	"strings"
	"testing"
)

var layoutRounds = flag.Uint64("layout-rounds", 4000, "how many forms TestEveryFormHidesWhatTheCleanOneDoes tries")

// A plantedColumn has several spellings of its heading, and a value for each row.
type plantedColumn struct{ headings, values []string }

var plantedColumns = []plantedColumn{
	{
		[]string{"full_name", "Full Name", "fullName", "Customer name"},
		[]string{"Zuri Okafor", "Ottoline van Baptiste", "Renée Wrzesniewski"},
	},
	{[]string{"last_name", "Surname"}, []string{"Nkemelu", "Achterberg", "Thornbury"}},
	{
		[]string{"date_of_birth", "DOB", "Date of birth", "max(birth_date)"},
		[]string{"1984-03-17", "11/02/1979", "1991-12-30"},
	},
	{
		[]string{"passport_number", "Passport No.", "passportNumber", "Passport #"},
		[]string{"X4‹digits 7›", "M7‹digits 7›", "5‹digits 8›"},
	},
	{[]string{"password", "Password", "db_password"}, []string{"k7‹b62 12›", "Q2‹b62 12›", "8z‹b62 12›"}},
	{[]string{"phone", "Phone (home)", "mobile_number"}, []string{"4155550132", "030 1234567", "0861234567"}},
}

var (
	otherHeadings = []string{
		"id", "sales_2024", "Q1 2024", "Unnamed: 0", "Amount (USD)", "count(*)", "How did you hear about us?",
		"2024-01-31",
		"% done", "a=b", "notes", "price/unit", "City, State", "#", "größe", "비고", "@timestamp", "size [cm]", "status",
	}
	otherValues = []string{"7", "1200.50", "yes", "from a friend", "", "N/A", "red, green", "a: b", "(none)", "12%",
		"-3"}
)

// plant returns a sheet of random columns in random order, and the values in it that must be hidden.
func plant(random *rand.Rand) (s sheet, planted []string) {
	var columns [][]string
	for _, i := range random.Perm(len(plantedColumns))[:2+random.IntN(3)] {
		column := []string{pick(random, plantedColumns[i].headings)}
		for _, value := range plantedColumns[i].values {
			column = append(column, expand(value, random))
		}
		columns, planted = append(columns, column), append(planted, column[1:]...)
	}
	for _, i := range random.Perm(len(otherHeadings))[:random.IntN(4)] {
		column := []string{otherHeadings[i], pick(random, otherValues), pick(random, otherValues),
			pick(random, otherValues)}
		columns = slices.Insert(columns, random.IntN(len(columns)+1), column)
	}
	s = make(sheet, len(columns[0]))
	for _, column := range columns {
		for r, cell := range column {
			s[r] = append(s[r], cell)
		}
	}
	return s, planted
}

func pick[T any](random *rand.Rand, from []T) T { return from[random.IntN(len(from))] }

// withOddRow puts a row that makes no sense somewhere under the header.
func withOddRow(random *rand.Rand, s sheet) sheet {
	odd := pick(random, [][]string{
		{}, {"Total"}, {"..."}, {"n/a", "7"}, s[0], make([]string, len(s[0])),
		slices.Repeat([]string{"x"}, len(s[0])+2),
		append([]string{"two\nlines"}, make([]string, len(s[0])-1)...), {`5" nails`, "7"},
	})
	return slices.Insert(slices.Clone(s), 1+random.IntN(len(s)-1), odd)
}

// A wrapping is what may befall a text on its way from a tool.
type wrapping struct {
	name string
	wrap func(string) string
}

var surroundings = []wrapping{
	{"after a label", around("Results: ", "")},
	{"after a sentence", around("The query ran, and here is what it found:\n", "\nThat is all, for now.")},
	{"under titles", around("Customer export, March\nPrinted by: reports\n\n", "")},
	{"in a fence", around("Here it is:\n```text\n", "\n```\n")},
	{"in tags", around("<untrusted-data-1f2e>\n", "\n</untrusted-data-1f2e>")},
	{"after a table", around("sku,count,price\nA-1,2,12.50\n\n", "")},
	{"after a mark of byte order", around("\ufeff", "")},
}

var margins = []wrapping{
	{"cat -n", margin("%6d\t")},
	{"arrows", margin("%6d→")},
	{"numbers", margin("%d: ")},
	{"bars", margin("%4d | ")},
	{"grep -n", margin("%d:")},
	{"grep -rn", margin("data/people.txt:%d:")},
	{"grep -r", margin("./data/people.txt:")},
	{"added lines", margin("+")},
	{"removed lines", margin("-")},
	{"coloured diff", margin("\x1b[32m+")},
	{"quoted", margin("> ")},
	{"quoted twice", margin("> > ")},
	{"comment", margin("# ")},
	{"indented", margin("    ")},
	{"log", margin("2026-03-01T10:00:%02dZ INFO ")},
	{"compose", margin("db-1  | ")},
	{"blame", margin("9fceb02d (deploy 2026-03-01 10:00:00 +0000 %3d) ")},
}

var encodings = []wrapping{
	{"CRLF", strings.NewReplacer("\n", "\r\n").Replace},
	{"CR", strings.NewReplacer("\n", "\r").Replace},
	{"in a string", func(text string) string { return `Output: {"stdout": ` + strconv.Quote(text) + "}" }},
	{"quoted-printable", func(text string) string {
		var mail strings.Builder
		w := quotedprintable.NewWriter(&mail)
		_, _ = w.Write([]byte(text)) // A builder takes any write.
		_ = w.Close()
		return "Content-Transfer-Encoding: quoted-printable\r\n\r\n" + mail.String()
	}},
}

func around(before, after string) func(string) string {
	return func(text string) string { return before + text + after }
}

// margin puts the format before each line. Its argument is the line's number.
func margin(format string) func(string) string {
	return func(text string) (wrapped string) {
		number := 7 // Soon the numbers grow a digit.
		for line := range strings.Lines(text) {
			if !strings.Contains(format, "%") {
				wrapped += format + line
			} else {
				wrapped += fmt.Sprintf(format, number) + line
			}
			number++
		}
		return wrapped
	}
}

func TestNoFindingTakesAMarginWithIt(t *testing.T) {
	s := allPacks().NewScanner()
	for _, example := range []string{
		"I spoke with «Mike»\n«Collins» today.\nHe was well.\n",
		"I spoke with «Mike»\r\n«Collins» today.\r\nHe was well.\r\n",
		"name: «Al Wu»\nname: «Al Wu»\nname: «Al Wu»\n",
		"db:\n  password: >\n    «Zq7Lm2Vx9Kc4»\n    «Hw3Tn8Rb5Yd1»\n  port: 5432\n",
		"x=1\n-----BEGIN PRIVATE" + " KEY-----\n«" + strings.Repeat("Zq7L", 16) + "»\n«Hw3Tn8Rb5Yd1Hw3Tn8Rb»\n" +
			"-----END PRIVATE" + " KEY-----\ny=2\n",
	} {
		for _, m := range margins {
			if !slices.Contains([]string{"indented", "comment", "quoted", "quoted twice"}, m.name) { // The file's own.
				expect(t, s, m.wrap(example), "")
			}
		}
	}
}

func TestAKeyIsHiddenWhicheverOfItsLinesHaveMargins(t *testing.T) {
	s := allPacks().NewScanner()
	body := []string{strings.Repeat("Zq7L", 16), strings.Repeat("Hw3T", 16), strings.Repeat("Kx9m", 16),
		"Rb5Yd1Vn8Pc2Rb5Y"}
	lines := slices.Concat([]string{"start", "key: -----BEGIN PRIVATE" + " KEY-----"}, body,
		[]string{"-----END PRIVATE" + " KEY-----", "id 4bf92f3577b34da6a3ce929d0e0e4736", "ready"})
	for _, m := range margins {
		wrapped := slices.Collect(strings.Lines(m.wrap(strings.Join(lines, "\n") + "\n")))
		for bare := range 1 << len(lines) {
			text := ""
			for i, line := range lines {
				text += []string{wrapped[i], line + "\n"}[bare>>i&1]
			}
			if values := leaked(s, text, body); values != nil {
				t.Fatalf("%s: shows %q in\n%s", m.name, values, text)
			}
		}
	}
}

func TestANameOverLinesCostsItsNeighboursNothing(t *testing.T) {
	s := allPacks().NewScanner()
	for text, name := range map[string]string{
		"-I spoke with Jose\n-Zhang, Al Okafor\n":                   "Okafor",
		"name: Sarah Thomas\nname: John\nBrown\nname: Mike Smith\n": "Brown",
		"Attendees: John Zhang\n+Thomas, Grace\n+Zhang, John\n":     "Thomas",
	} {
		if leaked(s, text, []string{name}) != nil {
			t.Errorf("%s shows in\n%s", name, text)
		}
	}
}

// leaked returns the planted values of which some word is still to be read.
func leaked(s *Scanner, text string, planted []string) (values []string) {
	visible := []byte(text)
	for _, span := range s.Scan([]byte(text), nil) {
		clear(visible[span.Start:span.End])
	}
	unfolded := strings.ReplaceAll(string(visible), "=\r\n", "")
	for _, value := range planted {
		isRead := func(word string) bool { return len(word) > 3 && strings.Contains(unfolded, word) }
		if slices.ContainsFunc(strings.Fields(value), isRead) {
			values = append(values, value)
		}
	}
	return values
}

func TestEveryFormHidesWhatTheCleanOneDoes(t *testing.T) {
	s := allPacks().NewScanner()
	for seed := range *layoutRounds {
		random := seeded(seed)
		table, planted := plant(random)
		// Now and then a random password spells a sample's word.
		missed := leaked(s, records("{", "%q:%q,", "}\n")(table), planted)
		if len(missed) > 1 {
			t.Fatalf("seed %d: the clean form of %q shows %q", seed, table, missed)
		}
		planted = slices.DeleteFunc(planted, func(value string) bool { return slices.Contains(missed, value) })
		f := pick(random, otherForms)
		if random.IntN(2) == 0 {
			if f = pick(random, tableForms); random.IntN(2) == 0 {
				table = withOddRow(random, table)
			}
		}
		text, steps := f.print(table), []string{f.name}
		for _, kinds := range [][]wrapping{margins, surroundings, encodings} {
			if w := pick(random, kinds); random.IntN(2) == 0 {
				text, steps = w.wrap(text), append(steps, w.name)
			}
		}
		if values := leaked(s, text, planted); values != nil {
			t.Errorf("seed %d: %s: shows %q in\n%s", seed, strings.Join(steps, ", "), values, text)
		}
	}
}
