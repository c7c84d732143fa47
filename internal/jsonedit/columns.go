package jsonedit

import (
	"bytes"
	"cmp"
	"slices"
)

// A table is an array of arrays, as SQL and spreadsheet tools answer.
type table struct {
	*header
	// isSettled says that no later row can be the header.
	isSettled bool
}

var noHeader = &header{headerRow: -1}

// A header never changes, so a row can keep the one that it stands under.
type header struct {
	columns [][]byte
	// headerRow is the row that gave the columns, or -1 if they stand beside the rows.
	headerRow int32
}

// asRow returns an array's place among the rows of a table, of which BigQuery and Athena put each in an object.
func (row *Container) asRow() *Place {
	if box := row.at.in; box != nil && box.length == 0 && isRowBox(row.at.field) {
		return &box.at
	}
	return &row.at
}

func (row *Container) isRow() bool {
	rows := row.asRow().in
	return rows != nil && rows.length > 0 && rows.value.doc == row.value.doc
}

// mayFindHeaderIn reports whether the walk of an element can change what the cells of later rows are called.
func (rows *Container) mayFindHeaderIn(element Value) bool {
	if rows.table.isSettled {
		return false
	}
	for name, member := range element.Members() {
		if member.Kind() == Array && isRowBox(name.Text()) {
			return true
		}
	}
	return element.Kind() == Array
}

func isRowBox(name []byte) bool { return string(name) == "f" || string(name) == "Data" }

// cellName names an element of an array in an array. The names stand beside the rows, or in a row above.
// In a row of two, the first cell may also be the name of the second.
func (row *Container) cellName(index int) []byte {
	at := row.asRow()
	rows, t := at.in, &at.in.table
	if t.header == nil {
		t.header = noHeader
		if columns := declaredColumns(rows.at.Container()); len(columns) > 0 {
			*t = table{&header{columns, -1}, true}
			if at.index == 0 && slices.EqualFunc(columns, columnNames(row.value), bytes.Equal) {
				t.headerRow = 0
			}
		}
	}
	if index == 0 {
		if !t.isSettled {
			t.consider(row)
		}
		row.header = t.header
	}
	var column []byte
	if index < len(t.columns) && at.index > t.headerRow {
		column = t.columns[index]
	}
	isHeading := at.index == t.headerRow && index < len(t.columns) && row.walk.isHeading(t.columns[index])
	if row.length == 2 && index == 1 && !isHeading && (column == nil || t.headerRow >= 0 && !row.walk.isHeading(column)) {
		if first := (Value{row.value.doc, row.value.index + 1}); first.Kind() == String {
			return first.Text()
		}
	}
	return column
}

// consider takes a row as the header if it is the first, or has more to say than the titles above it.
func (t *table) consider(row *Container) {
	const maxTitles = 12
	names, index := columnNames(row.value), row.asRow().index
	if t.isSettled = index >= maxTitles; filled(names) <= filled(t.columns) {
		return
	}
	isTelling := slices.ContainsFunc(names, row.walk.isHeading)
	if row.length == 2 && row.asRow() == &row.at && isTelling && !row.walk.isHeading(names[1]) && !row.standsOverValues() {
		t.isSettled = true // It is a list of pairs.
		return
	}
	if isTelling || index == 0 && row.length > 2 {
		t.header, t.isSettled = &header{names, index}, isTelling
	}
}

// standsOverValues reports whether the next row opens with a number or a few words, and not with another name.
func (row *Container) standsOverValues() bool {
	for i, next := range row.at.in.value.Elements() {
		if i <= int(row.at.index) {
			continue
		}
		for _, first := range next.Elements() {
			return bytes.ContainsAny(first.Text(), " 0123456789") && !row.walk.isHeading(first.Text())
		}
		break
	}
	return false
}

func (c *Containers) headings(names [][]byte) (count int) {
	for _, name := range names {
		if c.isHeading(name) {
			count++
		}
	}
	return count
}

// HasPlainHeader reports whether an array of rows has its columns declared beside it, or opens with
// two known headings. If not, only a reader of whole tables can tell what its cells are.
func (c *Container) HasPlainHeader() bool {
	for _, first := range c.value.Elements() {
		return c.walk.headings(columnNames(first)) > 1 || len(declaredColumns(c.at.Container())) > 0
	}
	return false
}

func filled(names [][]byte) (count int) {
	for _, name := range names {
		count += min(len(name), 1)
	}
	return count
}

var columnMembers = []string{
	"columns", "column_names", "columnNames", "columnHeaders", "headers", "header", "fields", "cols", "keys", "meta",
	"metaData", "schema", "description", "ColumnMetadata", "columnMetadata", "ResultSetMetadata",
}

func declaredColumns(record Value) [][]byte {
	const searched = 16 // keeps a huge record of tables linear
	seen := 0
	for name, member := range record.Members() {
		if slices.Contains(columnMembers, string(name.Text())) {
			if member.Kind() == Object { // "schema": {"fields": […]}
				member = cmp.Or(member.Get("fields"), member.Get("ColumnInfo"))
			}
			if names := columnNames(member); filled(names) > 0 {
				return names
			}
		}
		if seen++; seen == searched {
			break
		}
	}
	return nil
}

func columnNames(list Value) (names [][]byte) {
	const maxColumns = 256
	for i, column := range list.Elements() {
		if column.Kind() == Object {
			column = cmp.Or(column.Get("name"), column.Get("Name"), column.Get("VarCharValue"))
		}
		if i == maxColumns {
			break
		}
		if text := column.Text(); text != nil || names != nil { // A list with no text at all costs nothing.
			names = append(append(names, make([][]byte, i-len(names))...), text)
		}
	}
	return names
}
