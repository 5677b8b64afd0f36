package table

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/parquet-go/parquet-go"

	"github.com/dropout-operator/dropout-operator/engine/badinput"
	"github.com/dropout-operator/dropout-operator/internal/engine/tabletest"
)

// numbered repeats a pattern with the numbers from 1 to n.
func numbered(pattern string, n int) string {
	var out strings.Builder
	for i := range n {
		fmt.Fprintf(&out, pattern, i+1)
	}
	return out.String()
}

// oneColumn is a file whose second column has the cells that bars set apart.
func oneColumn(name, cells string) []File {
	s := tabletest.Sample{{"key", name}}
	for cell := range strings.SplitSeq(cells, "|") {
		s = append(s, []any{int64(7), cell})
	}
	return file(s.Text(','))
}

func TestKindsAndValues(t *testing.T) {
	o := Options{Verbatim: []string{"id"}, Categorical: []string{"code"}, Numeric: []string{"amount"}}
	for _, c := range []struct {
		name, cells string
		kind        Kind
		want        string
	}{
		{"x", "1.5|-2|+3|.5|1e-3|−4|None", Number, "1.5|-2|3|0.5|0.001|-4|"},
		{"x", "1,234|0.5|12,345,678", Number, "1234|0.5|12345678"},
		{"x", "1.234|0,5|1 000,25", Number, "1234|0.5|1000.25"},
		{"x", "3.456|2.125", Number, "3.456|2.125"},
		{"x", "45%|7.1 %|0|1.125%", Number, "0.45|0.071|0|0.01125"},
		{"x", "$1,200.50|-€3|(4.5)|2.5-", Number, "1200.5|-3|-4.5|-2.5"},
		{"x", "090401|140901", Number, "90401|140901"},
		{"x", "Y|n||yes|0", Number, "1|0||1|0"},
		{"x", "t|f", Number, "1|0"},
		{"x", "F|F", Category, "f|f"},
		{"x", "Yes|No|Unknown|None", Category, "1|0|unknown|none"},
		{"x", "0|1|2|3+|3+|1.0", Category, "0|1|2|3+|3+|1"},
		{"x", "10-20|20-30%|55<=|3E2", Category, "10-20|20-30%|55<=|3e2"},
		{"x", "2024-1|2024-2|1.2.3", Category, "2024-1|2024-2|1.2.3"},
		{"x", "13/01/2024|03/04/2024|NA", Date, "2024-01-13|2024-04-03|"},
		{"x", "2024-03-04T01:30:00+09:00|1969-12-31 23:59:59.9|2024. 3. 4.", Date, "2024-03-03 16:30:00|1969-12-31 23:59:59|2024-03-04"},
		{"x", "|NA|-", Empty, "||"},
		{"x", "A@b.edu|A@b.edu", Text, "A@b.edu|A@b.edu"},
		{"First_Name", "Ana|Ana|Na|NA", Text, "Ana|Ana|Na|"},
		{"Course name", "Law|Law", Category, "law|law"},
		{"x", numbered("Pupil %d|", 30), Text, numbered("Pupil %d|", 30)},
		{"x", numbered("%06d|", 100), Text, numbered("%06d|", 100)},
		{"x", numbered("%d|", 100), Text, numbered("%d|", 100)},
		{"x", numbered("%d00|", 100), Number, numbered("%d00|", 100)},
		{"amount", numbered("%d|", 100), Number, numbered("%d|", 100)},
		{"id", " 007|7|1.10|12345678901234567890|NULL|1E5", Text, "007|7|1.10|12345678901234567890||1E5"},
		{"id", "19881.0||19883.0", Text, "19881||19883"},
		{"id", "2004.0|2004.1", Text, "2004.0|2004.1"},
		{"code", "09|9.0|12345678901234567891|TRUE", Category, "9|9|12345678901234567891|1"},
	} {
		got := read(t, oneColumn(c.name, c.cells), o)
		column := got.Columns[1]
		equal(t, fmt.Sprint(column.Kind, " ", strings.Join(texts(got, column), "|")), fmt.Sprint(c.kind, " ", c.want))
	}
}

func TestOnlyAClosingTotalIsPassedOver(t *testing.T) {
	many := numbered("s%d,1,2\n", 2*sampleRows)
	for rows, want := range map[string]int{
		"x,1,2\nTotal,1,2\n\n":      1,
		many + ",Summe:,400\n":      2 * sampleRows,
		many + "Grand Total,200\n":  2 * sampleRows,
		many + "Total,1,2\nx,1,2\n": 2*sampleRows + 2,
	} {
		if got := read(t, file("k,a,b\n"+rows), Options{Verbatim: []string{"k"}}); got.Rows != want {
			t.Errorf("ending in %q: %d rows, want %d", rows[len(rows)-16:], got.Rows, want)
		}
	}
}

func TestBadInputNamesThePlaceAndNoRecord(t *testing.T) {
	o := Options{Verbatim: []string{"id"}, Categorical: []string{"code"}, Numeric: []string{"amount"}}
	whole := tabletest.Cohort(60)
	for name, c := range map[string]struct {
		files []File
		want  string
	}{
		"stray word":         {oneColumn("x", "1|2|secret|3"), `cohort line 4, column "x": the cell is not a number`},
		"many strays":        {oneColumn("x", strings.Repeat("secret|", 90)+numbered("%d.5|", 30)), `line 2, column "x": the cell is not a number`},
		"declared numeric":   {oneColumn("amount", "secret|secret"), `line 2, column "amount"`},
		"infinity":           {file(tabletest.Sample{{"a", "x"}, {1.0, 1.0}, {1.0, 2.0}, {1.0, math.Inf(1)}}.Parquet(true)), `cohort row 3, column "x"`},
		"trailing minus":     {oneColumn("x", "1|3-|3-"), `line 3, column "x"`},
		"stray among dates":  {oneColumn("x", "2024-01-01|2024-01-02|2024-02-30"), `line 4, column "x": the cell is not a date`},
		"number among dates": {oneColumn("x", "2024-01-01|45000|2024-01-02"), `line 3, column "x": the cell is not a date`},
		"two decimal marks":  {oneColumn("x", "1.5|2,5|3.5"), `line 3, column "x": the column mixes decimal`},
		"two date orders":    {oneColumn("x", "13/01/2024|01/13/2024"), `line 3, column "x": the column mixes day-first`},
		"some percents":      {oneColumn("x", "45%|50"), `line 3, column "x": the cell lacks the percent sign`},
		"rounded id":         {oneColumn("id", "1|1.23457E+11"), `line 3, column "id": a spreadsheet has rounded`},
		"long cell":          {oneColumn("x", "a|"+strings.Repeat("secret", 11000)), `line 3, column "x": the cell is longer`},
		"many categories":    {oneColumn("code", numbered("%d|", maxLevels+1)), "20001 categories"},
		"short row":          {file("Title\n\na,b,c\n1,2,3\n\n4,secret\n"), "line 6 has 2 cells, but the header on line 3 has 3"},
		"shifted row":        {file("a,b,c\n1,2,3\n1,2,3\n4,1,5,\n"), "line 4 has 4 cells"},
		"unnamed column":     {file("a,,c\n1,secret,3\n"), "line 2 has a value in column 2"},
		"open quote":         {file("a,b\n1,x\n2,\"secret\n3,y\n4,\"z\"\n5,w\n"), "line 3 opens a quote"},
		"duplicate header":   {file("GPA,x, gpa\n1,2,3\n"), "line 1: columns 1 and 3 have the same name"},
		"no header":          {file("17,secret,2.5\n18,b,3.5\n"), "has no header"},
		"no header, words":   {file("secret,secret\na,b\n"), "columns 1 and 2"},
		"total with words":   {file("k,a,b\nx,1,2\nTotal,secret,2\n\n"), "line 3 is a total"},
		"two totals":         {file("k,a,b\nx,1,2\nSubtotal,1,2\nTotal,1,2\n"), "line 4 is a total"},
		"note":               {file("k,a,b\nx,1,2\nIt is secret,,\n"), "line 3 is a total or a note"},
		"row of nulls":       {file(tabletest.Sample{{"a", "b"}, {1.0, 2.0}, {nil, nil}}.Parquet(true)), "row 2 has no value"},
		"empty":              {file(""), "is empty"},
		"only bookkeeping":   {[]File{Bytes("t/_SUCCESS", nil), Bytes("t/._SUCCESS.crc", []byte("x"))}, "t/ is empty"},
		"web page":           {file("<!DOCTYPE html>\n<p>secret, secret"), "HTML"},
		"xls":                {file("\xd0\xcf\x11\xe0secret"), "xls workbook"},
		"cut gzip":           {file(tabletest.Gzipped(whole.Text(','))[:900]), "damaged or cut short"},
		"cut Parquet":        {file(whole.Parquet(true)[:900]), "damaged or cut short"},
		"encrypted Parquet":  {file("PARE\x00\x01\x00\x00\x00PARE"), "is encrypted Parquet"},
		"binary cell":        {file(tabletest.Sample{{"x"}, {"secret\xff"}}.Parquet(false)), `row 1, column "x": the cell is binary`},
		"cut xlsx":           {file(whole.XLSX(nil)[:900]), "damaged or cut short"},
		"parts differ":       {[]File{Bytes("t/0", []byte("a,b\n1,2")), Bytes("t/1", []byte("a,secret\n1,2"))}, "t/1 line 1: column 2 is not in the earlier parts"},
		"part lacks column":  {[]File{Bytes("t/0", []byte("a,b\n1,2")), Bytes("t/1", []byte("a\n1"))}, `column "b" of the earlier parts is missing`},
		"Delta table":        {[]File{Bytes("t/_delta_log/0.json", nil), Bytes("t/part-0", nil)}, "Delta table"},
	} {
		t.Run(name, func(t *testing.T) {
			if message := refusal(t, c.files, o, c.want); strings.Contains(message, "secret") {
				t.Errorf("%q quotes a record", message)
			}
		})
	}
}

func TestOddButWholeFiles(t *testing.T) {
	for saved, want := range map[string][]string{
		"id\nA1\nA2\n":                         {"id", "a1", "a2"},
		"k,2023,2024\nx,1,2\n":                 {"2024", "2"},
		"a,b\n1,5'10\"\n":                      {"b", `5'10"`},
		"a,b\n1, \"x, y\"\n":                   {"b", "x, y"},
		"a,b\n1,\"two\nlines\"\n":              {"b", "two lines"},
		"a;b, c\n1,5;2,5\n":                    {"b, c", "2.5"},
		"PARENT,b\n1,2\n":                      {"b", "2"},
		"a,b\n":                                {"b"},
		"Term:,Fall\nk,a,b\nx,1,2\ny,3,4\n":    {"b", "2", "4"},
		"a,b,c,d,e\nx,,,,\ny,,,,\nz,1,2,3,4\n": {"e", "", "", "4"},
	} {
		got := read(t, file(saved), Options{})
		last := got.Columns[len(got.Columns)-1]
		equal(t, append([]string{last.Name}, texts(got, last)...), want)
	}
}

func TestParquetTypesReadAsTheirText(t *testing.T) {
	type row struct {
		LongID  int64   `parquet:"id,decimal(0:18)"`
		Debt    [4]byte `parquet:"debt,decimal(3:9)"`
		Born    int32   `parquet:"born,date"`
		Seen    int64   `parquet:"seen,timestamp(microsecond)"`
		Count   uint32  `parquet:"count"`
		Average float32 `parquet:"average"`
	}
	var saved strings.Builder
	tabletest.Check(parquet.Write(&saved, []row{{123456789012345670, [4]byte{0xff, 0xff, 0xfb, 0x2e}, -1, -1, math.MaxUint32, 1.1}}))
	const text = "id,debt,born,seen,count,average\n123456789012345670,-1.234,1969-12-31,1969-12-31 23:59:59,4294967295,1.1\n"
	o := Options{Verbatim: []string{"id"}}
	equal(t, content(read(t, file(saved.String()), o)), content(read(t, file(text), o)))
}

func TestWhere(t *testing.T) {
	got := read(t, file("Title\n\na,b,c\n1,\"x\ny\",3\n\n4,5,6\n7,y,9\n"), Options{Verbatim: []string{"b"}})
	equal(t, []string{got.Where(0), got.Where(1), got.Where(2)}, []string{"cohort line 4", "cohort line 7", "cohort line 8"})
	got = read(t, file(tabletest.Sample{{"Title"}, {}, {"a", "b", "c"}, {}, {1, 2, 3}}.XLSX(nil)), Options{})
	equal(t, got.Where(0), `cohort sheet "Sheet1" row 5`)
	refusal(t, file("a,b\n"+strings.Repeat("1,2\n", 50_000)+"\n1,x\n"), Options{}, "line 50003")
}

func TestAliasesAndSkip(t *testing.T) {
	got := read(t, file("Student No,Notes,GPA\n007,1,2\n008,x,3\n"), Options{
		Aliases:  map[string]string{"student  no": "ID"},
		Verbatim: []string{"id", "absent"},
		Skip:     func(name string) bool { return name == "Notes" },
	})
	equal(t, tabletest.Must(got.Column(" id")).Levels, []string{"007", "008"})
	equal(t, got.Columns[1], &Column{Name: "Notes", Kind: Skipped})
	_, err := got.Column("Term GPA")
	if want := `cohort has no column "Term GPA"; if "GPA" is meant`; !badinput.Is(err) || !strings.Contains(err.Error(), want) {
		t.Errorf("got %v, want %s", err, want)
	}
}

func TestKeptRowsReadAsIfAlone(t *testing.T) {
	got := read(t, file("a,b,c\n1,x,\nword,y,5\n2,z,\n"), Options{Keep: func(row int) bool { return row != 1 }})
	equal(t, content(got), content(read(t, file("a,b,c\n1,x,\n2,z,\n"), Options{})))
	equal(t, got.Where(1), "cohort line 4")
}

func TestPartitionFoldersAreColumns(t *testing.T) {
	got := read(t, []File{
		Bytes("t/term=2024%2F1/part-0.csv", []byte("a\n1\n2\n")),
		Bytes("t/term=__HIVE_DEFAULT_PARTITION__/part-0.csv", []byte("a\n3\n")),
	}, Options{Verbatim: []string{"term"}})
	equal(t, texts(got, tabletest.Must(got.Column("term"))), []string{"2024/1", "2024/1", ""})
}

type failingReader struct {
	io.ReaderAt
	reads atomic.Int64
}

var errDisk = errors.New("the disk failed")

func (f *failingReader) ReadAt(p []byte, offset int64) (int, error) {
	if f.reads.Add(-1) < 0 {
		return 0, errDisk
	}
	return f.ReaderAt.ReadAt(p, offset)
}

func TestPassingFaultsAreNotBadInput(t *testing.T) {
	s := tabletest.Cohort(60)[:5]
	for _, saved := range []string{s.Text(','), tabletest.Gzipped(s.Text(',')), s.XLSX(nil), s.Parquet(false)} {
		for reads := 0; ; reads++ {
			f := file(saved)[0]
			failing := &failingReader{ReaderAt: f.ReaderAt}
			failing.reads.Store(int64(reads))
			f.ReaderAt = failing
			_, err := Read(t.Context(), []File{f}, Options{})
			if failing.reads.Load() >= 0 {
				break
			}
			if !errors.Is(err, errDisk) || badinput.Is(err) {
				t.Fatalf("failing after %d reads gave %v", reads, err)
			}
		}
		ctx, cancel := context.WithCancel(t.Context())
		cancel()
		if _, err := Read(ctx, file(saved), Options{}); !errors.Is(err, context.Canceled) || badinput.Is(err) {
			t.Errorf("cancelling gave %v", err)
		}
	}
}

func TestClosest(t *testing.T) {
	names := []string{"StudentID", "Status", "Régime", "gpa_term"}
	for name, want := range map[string]string{"student_id": "StudentID", "Stauts": "Status", "regime": "Régime", "GPA": "gpa_term", "Income": "", "": ""} {
		equal(t, Closest(name, names), want)
	}
}
