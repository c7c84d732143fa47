package guard_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/hushproc/hushproc/internal/refusal"
)

func TestRowsAsListsFindTheirHeader(t *testing.T) {
	r := newRig(t, "")
	for _, rows := range []string{
		`[["Guest list"],[],["Seat","Passport number",2024],["12A","%",3]]`,
		`[["Guest list","",""],["Seat","Passport number","x"],["12A","%"]]`,
		`[["Seat","Passport number"],["12A","%"]]`,
		`[["Passport number","Seat"],["%","12A"]]`,
		`[["passport","%"],["Seat 2","Y48213"]]`,
		`[["last_name",null],["Country","Kenya"],["passport","%"]]`,
		`{"schema":{"fields":[{"name":"seat"},{"name":"passport"}]},"data":[["12A","%"]]}`,
		`{"description":"Guests","columns":["passport","seat"],"data":[["%","12A"]]}`,
	} {
		wantSame(t, r.result("t", structured(strings.Replace(rows, "%", "X48213377", 1))),
			answerOf(structured(strings.Replace(rows, "%", "«passport»", 1))))
	}
}

func TestAListOnEachLineIsARow(t *testing.T) {
	const rows = `["seat","passport_number","dob"]` + "\n" + `["12A","%s","%s"]`
	wantSame(t, textOf(t, newRig(t, "").result("t", textResult(fmt.Sprintf(rows, "X48213377", "1984-03-17")))),
		fmt.Sprintf(rows, "«passport»", "«birth_date»"))
}

func TestCellsThatAreObjectsFindTheirColumn(t *testing.T) {
	const (
		athenaHeader  = `{"Data":[{"VarCharValue":"last_name"},{"VarCharValue":"order"},{"VarCharValue":"dob"}]},`
		athenaRow     = `{"Data":[{"VarCharValue":"%s"},{"VarCharValue":"1984-03-18"},{"VarCharValue":"%s"}]}`
		athenaColumns = `"ResultSetMetadata":{"ColumnInfo":[{"Name":"last_name"},{"Name":"order"},{"Name":"dob"}]}`
		columns       = `[{"name":"last_name"},{"name":"order"},{"name":"dob"}]`
	)
	r := newRig(t, "")
	for _, rows := range []string{
		`{"schema":{"fields":` + columns + `},"rows":[{"f":[{"v":"%s"},{"v":"1984-03-18"},{"v":"%s"}]}]}`,
		`{"ResultSet":{"Rows":[` + athenaHeader + athenaRow + `],` + athenaColumns + `}}`,
		`{"ResultSet":{"Rows":[` + athenaRow + `],` + athenaColumns + `}}`,
		`{"Rows":[` + athenaHeader + athenaRow + `]}`,
		`{"Records":[[{"stringValue":"%s"},{"longValue":19840318},{"stringValue":"%s"}]],"ColumnMetadata":` + columns + `}`,
		`{"columnMetadata":` + columns + `,"records":[[{"stringValue":"%s"},{"isNull":true},{"stringValue":"%s"}]]}`,
	} {
		given, want := fmt.Sprintf(rows, "Okafor", "1984-03-17"), fmt.Sprintf(rows, "«person_name»", "«birth_date»")
		wantSame(t, r.result("t", structured(given)), answerOf(structured(want)))
		wantSame(t, textOf(t, r.result("t", textResult(given))), want)
	}
}

func TestASheetInPiecesIsReadAsOneTable(t *testing.T) {
	r := newRig(t, "")
	for _, sheet := range []string{
		`["last_name,joined,dob","%s,2020-01-05,%s"]`,
		`{"text":["Guests\n","  last_name      joined         dob\n","0    %s  2020-01-05  %s\n"]}`,
		`["last_name\tjoined\tdob","%s\t2020-01-05\t%s",null]`,
		`{"!ref":"A1:C2","A1":{"v":"last_name"},"B1":{"v":"joined"},"C1":{"v":"dob"},` +
			`"A2":{"v":"%[1]s","w":"%[1]s"},"B2":{"v":"2020-01-05"},"C2":{"v":"%[2]s"}}`,
		`{"A1":"Guests","A3":"last_name","B3":"joined","C3":"dob","A4":"%s","C4":"%s"}`,
		`{"A1":"Last name","B1":"%s","A2":"Joined","B2":"2020-01-05","A3":"Date of birth","B3":"%s"}`,
		`{"cells":[{"address":"C1","value":"last_name"},{"address":"D1","value":"note"},{"address":"E1","value":"dob"},` +
			`{"address":"C2","value":"%s"},{"address":"D2","value":"two\nlines"},{"address":"E2","value":"%s"}]}`,
		`[{"row":0,"col":0,"value":null},{"row":0,"col":1,"value":"last_name"},{"row":0,"col":2,"value":"dob"},` +
			`{"row":1,"col":0,"value":1},{"row":1,"col":1,"value":"%s"},{"row":1,"col":2,"value":"%s"}]`,
		`{"rowData":[{"values":[{"formattedValue":"last_name"},{},{"formattedValue":"dob"}]},{"values":[` +
			`{"userEnteredValue":{"stringValue":"%[1]s"},"formattedValue":"%[1]s"},{},{"formattedValue":"%[2]s"}]}]}`,
		`[["Contact"],["last_name","dob"],["%s","%s"]]`,
		`[["Group A","Group B"],["last_name","dob"],["%s","%s"]]`,
		`[["Plan","gold","basic"],["Last name","%s",null],["Date of birth","%[2]s","%[2]s"]]`,
		`{"A1":"last_name","B1":"dob","A2":{"v":"%[1]s","r":"<t>%[1]s</t>"},"B2":"%[2]s"}`,
		`{"A1":"last_name","B1":"dob","A2":{"v":"%[1]s","font":"Okafors","f":"A(%[1]s)&%[1]s"},"B2":"%[2]s"}`,
		`[[{"value":"last_name"},{"value":"dob"}],[{"value":"%s"},{"value":"%s"}]]`,
	} {
		given, want := fmt.Sprintf(sheet, "Okafor", "1984-03-17"), fmt.Sprintf(sheet, "«person_name»", "«birth_date»")
		wantSame(t, r.result("t", structured(given)), answerOf(structured(want)))
		wantSame(t, textOf(t, r.result("t", textResult(given))), want)
	}
}

// The rows of a large result are searched on several cores, and those that were harmless before are passed over.
func TestEveryRowOfALargeSheetHasItsHeader(t *testing.T) {
	const rows = 3000
	list := func(header string) string {
		return `["` + header + `"` + strings.Repeat(`,"12A,X48213377"`, rows) + `]`
	}
	got := newRig(t, "").result("t", structured(`[{"lines":`+list("seat,ticket_class")+`},{"lines":`+
		list("seat,passport_number")+`}]`))
	if hidden, shown := strings.Count(got, "TOKEN:passport"), strings.Count(got, "X48213377"); hidden != rows ||
		shown != rows {
		t.Errorf("%d are hidden and %d shown, want %d of each", hidden, shown, rows)
	}
}

func TestAKeyInAListOfLinesIsHiddenAndGoesHome(t *testing.T) {
	const line = "MIIEvQIBADANBgkqhkiG9w0BAQEFAASCBKcwggSjAgEAAoIBAQC7VJTUt9Us8cK"
	notebook := `{"source":["key = '''-----BEGIN PRIVATE` + ` KEY-----\n","` + line + `j\n","` + line + `k\n",` +
		`"-----END PRIVATE` + ` KEY-----'''\n","print(1)"]}`
	r := newRig(t, "")
	r.list(closedTool)
	shown := textOf(t, r.result("t", textResult(notebook)))
	if strings.Contains(shown, line[20:]) || !strings.Contains(shown, `'''\n","print(1)"]`) {
		t.Fatalf("the model got %s", shown)
	}
	got := r.run(trip{request: callOf("save", `{"content":`+quoted(shown)+`}`)})
	wantSame(t, got.server, callOf("save", `{"content":`+quoted(notebook)+`}`))
}

func TestAValueGoesHomeToASheetOnlyUnderItsHeading(t *testing.T) {
	const cells = `{"cells":[{"address":"A1","value":"seat"},{"address":"B1","value":"%s"},` +
		`{"address":"A2","value":"12A"},{"address":"B2","value":"%s"}]}`
	r := newRig(t, "")
	r.list(closedTool)
	token := r.issue(fmt.Sprintf(cells, "passport_number", "X48213377"))[0]
	got := r.run(trip{request: callOf("save", fmt.Sprintf(cells, "passport_number", token))})
	wantSame(t, got.server, callOf("save", fmt.Sprintf(cells, "passport_number", "X48213377")))
	got = r.run(trip{request: callOf("save", fmt.Sprintf(cells, "note", token))})
	r.wantRefusal(t, got, "placeholder", refusal.WouldBeReadable)
}

func TestAListOfSecretsOnlyDescribesThem(t *testing.T) {
	r, list := newRig(t, ""), structured(`{"passwords":[{"site":"GitHub","login":"jdoe42"}]}`)
	wantSame(t, r.result("t", list), answerOf(list))
	wantSame(t, r.result("t", structured(`{"passwords":{"jdoe":"Wint3r!2024"}}`)),
		answerOf(structured(`{"passwords":{"jdoe":"«password»"}}`)))
}

func TestWhatRowsShowedIsNotRefusedOnItsWayBack(t *testing.T) {
	const rows = `[["vpn","mike@cust-mail.com",482133],["password","sarah@cust-mail.com",482134]]`
	r := newRig(t, "")
	r.list(closedTool)
	shown := textOf(t, r.result("t", textResult(rows)))
	got := r.run(trip{request: callOf("save", `{"rows":`+shown+`}`)})
	wantSame(t, got.server, callOf("save", `{"rows":`+rows+`}`))
}
