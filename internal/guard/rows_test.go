package guard_test

import (
	"fmt"
	"strings"
	"testing"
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
