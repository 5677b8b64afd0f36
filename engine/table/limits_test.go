package table

import (
	"archive/zip"
	"bytes"
	"encoding/binary"
	"fmt"
	"io"
	"math/rand/v2"
	"runtime"
	"strings"
	"testing"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/compress"
	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"

	"github.com/dropout-operator/dropout-operator/internal/engine/tabletest"
)

func allocated(work func()) uint64 {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	work()
	runtime.ReadMemStats(&after)
	return after.TotalAlloc - before.TotalAlloc
}

// inflating is a gzip file of a start and then a megabyte of pattern, so many times.
func inflating(start, pattern string, megabytes int) string {
	return tabletest.Gzipped(start) + strings.Repeat(tabletest.Gzipped(strings.Repeat(pattern, 1<<20/len(pattern))), megabytes)
}

// archive is a workbook whose entry is written by fill.
func archive(fill func(*zip.Writer)) string {
	var out bytes.Buffer
	w := zip.NewWriter(&out)
	tabletest.Must(w.Create("xl/workbook.xml"))
	fill(w)
	tabletest.Check(w.Close())
	return out.String()
}

func declaring(name string, size uint64) string {
	return archive(func(w *zip.Writer) {
		tabletest.Must(w.CreateRaw(&zip.FileHeader{Name: name, UncompressedSize64: size}))
	})
}

// withFooter is a Parquet file of one column, whose footer has been edited.
func withFooter(edit func(*format.FileMetaData)) string {
	saved := tabletest.Sample{{"a"}, {"x"}, {"y"}}.Parquet(true, parquet.MaxRowsPerRowGroup(1))
	metadata := tabletest.Must(parquet.OpenFile(strings.NewReader(saved), int64(len(saved)))).Metadata()
	edit(metadata)
	footer := tabletest.Must(thrift.Marshal(new(thrift.CompactProtocol), metadata))
	return saved + string(binary.LittleEndian.AppendUint32(footer, uint32(len(footer)))) + "PAR1"
}

func claiming(rows int64) string {
	return withFooter(func(m *format.FileMetaData) { m.RowGroups[0].NumRows = rows })
}

func TestParquetThatTheLibraryWouldMisread(t *testing.T) {
	for want, edit := range map[string]func(*format.FileMetaData){
		"half floats":    func(m *format.FileMetaData) { m.Schema[1].LogicalType.Value = new(format.Float16Type) },
		"LZO":            func(m *format.FileMetaData) { m.RowGroups[0].Columns[0].MetaData.Codec = format.LZO },
		"several codecs": func(m *format.FileMetaData) { m.RowGroups[1].Columns[0].MetaData.Codec = format.Snappy },
	} {
		refusal(t, file(withFooter(edit)), Options{}, `column "a"`, want)
		read(t, file(withFooter(edit)), Options{Skip: func(string) bool { return true }})
	}
}

func TestSmallFilesPastALimitAreRefusedCheaply(t *testing.T) {
	wide := numbered("c%d,", 999) + "last\n"
	for name, c := range map[string]struct {
		save func() string
		want string
	}{
		"rows":       {func() string { return inflating("a,b\n", "1,2\n", 500) }, "limit of 20000000 rows"},
		"cells":      {func() string { return inflating(wide, strings.Repeat("1,", 999)+"1\n"+strings.Repeat("\n", 2000), 2) }, "limit of 500000000 cells"},
		"columns":    {func() string { return tabletest.Gzipped(strings.Repeat("a,", 400_000) + "\n") }, "limit of 20000 columns"},
		"one line":   {func() string { return inflating("a,b\n", "x", 500) }, "line 2 starts a row longer than the limit"},
		"open quote": {func() string { return inflating("a,b\n1,\"", strings.Repeat("x", 999)+"\n", 8) }, "line 2 starts a row longer than the limit"},
		"sheet":      {func() string { return declaring("xl/worksheets/sheet1.xml", maxBytes+1) }, "limit of 8 GiB"},
		"strings":    {func() string { return declaring("xl/sharedStrings.xml", 1<<30) }, "limit of 64 MiB"},
		"styles":     {func() string { return declaring("xl/styles.xml", 1<<30) }, "limit of 64 MiB"},
		"sheet's row": {func() string {
			return archive(func(w *zip.Writer) {
				tabletest.Must(io.WriteString(tabletest.Must(w.Create("xl/worksheets/sheet1.xml")), strings.Repeat("<c/>", 3<<20)))
			})
		}, "limit of 8 MiB"},
		"Parquet schema": {func() string { return "PAR1\x29\xfc\xff\xff\xff\x07\x00\x07\x00\x00\x00PAR1" }, "damaged"}, // of 16 million columns
		"Parquet rows":   {func() string { return claiming(1 << 40) }, "limit of 20000000 rows"},
		"Parquet page": {func() string {
			return tabletest.Sample{{"a"}, {strings.Repeat("x", 65<<20)}}.Parquet(true, parquet.Compression(&parquet.Snappy), parquet.SkipPageBounds("a"), parquet.DataPageStatistics(false))
		}, "limit of 64 MiB"},
	} {
		t.Run(name, func(t *testing.T) {
			files := file(c.save())
			if bytes := allocated(func() { refusal(t, files, Options{}, c.want) }); bytes > 128<<20 {
				t.Errorf("refusing %d bytes allocated %d MiB", files[0].Size, bytes>>20)
			}
		})
	}
}

// garbling is a codec that writes the same bytes for every page.
type garbling struct {
	compress.Codec
	page string
}

func (g garbling) Encode(dst, _ []byte) ([]byte, error) { return append(dst[:0], g.page...), nil }

func TestADamagedPageIsRefusedCheaply(t *testing.T) {
	zeros := make([]byte, 64<<20)
	packed := func(codec compress.Codec, data []byte) string { return string(tabletest.Must(codec.Encode(nil, data))) }
	for _, codec := range []garbling{
		{&parquet.Gzip, packed(&parquet.Gzip, zeros)},
		{&parquet.Brotli, packed(&parquet.Brotli, zeros)},
		{&parquet.Zstd, packed(&parquet.Zstd, zeros[:1]) + packed(&parquet.Zstd, zeros)},
		{&parquet.Zstd, packed(&parquet.Zstd, zeros)},
		{&parquet.Zstd, "\x28\xb5\x2f\xfd\x00\x50" + strings.Repeat("\x02\x00\x10x", 1000) + "\x01\x00\x00"},                 // 125 MiB in runs, undeclared
		{&parquet.Zstd, "\x28\xb5\x2f\xfd\x80\x50\x01\x00\x00\x00" + strings.Repeat("\x02\x00\x10x", 1000) + "\x01\x00\x00"}, // and declared as a byte
		{&parquet.Lz4Raw, "\xff\xff\xff\xff"},
		{&parquet.Snappy, "\xff\xff\xff\xff\x01"},
		{&parquet.Zstd, "\x28\xb5\x2f\xfd\x80\x50\x00\x00\x00\x10\x01\x00\x00"},
	} {
		for _, version := range []int{1, 2} {
			s := tabletest.Cohort(60)
			read(t, file(s.Parquet(true, parquet.Compression(codec.Codec), parquet.DataPageVersion(version))), Options{})
			files := file(s.Parquet(true, parquet.Compression(codec), parquet.DataPageVersion(version)))
			if bytes := allocated(func() { refusal(t, files, Options{}, "damaged") }); bytes > 64<<20 { // each thread may take a Brotli window of 16 MiB
				t.Errorf("refusing %s allocated %d MiB", codec, bytes>>20)
			}
		}
	}
}

func TestDamageIsNeverAShorterTable(t *testing.T) {
	refusal(t, file(claiming(2)), Options{}, "damaged")
	saved := []byte(tabletest.Cohort(60).XLSX(nil))
	for _, entry := range tabletest.Must(zip.NewReader(bytes.NewReader(saved), int64(len(saved)))).File {
		if entry.Name == "xl/worksheets/sheet1.xml" {
			saved[tabletest.Must(entry.DataOffset())+int64(entry.CompressedSize64)/2] ^= 0x10
		}
	}
	refusal(t, file(string(saved)), Options{}, "damaged")
}

func TestFiveThousandColumns(t *testing.T) {
	got := read(t, file(numbered("c%d;", 5000)+"\n"+strings.Repeat(numbered("%d,5;", 5000)+"\n", 20)), Options{})
	equal(t, fmt.Sprint(got.Rows, len(got.Columns), got.Columns[4999].Numbers[19]), "20 5000 5000.5")
}

// BenchmarkRead shows that time and memory by the cell do not grow with the rows.
func BenchmarkRead(b *testing.B) {
	const block, columns = 10_000, 92
	r := rand.New(rand.NewPCG(1, 2))
	s := make(tabletest.Sample, 1+block)
	for column := range columns {
		s[0] = append(s[0], fmt.Sprint("c", column))
		for row := 1; row <= block; row++ {
			s[row] = append(s[row], []any{int64(r.IntN(2)), int64(r.IntN(24)), float64(r.IntN(450)) / 100, []string{"Law", "Arts"}[r.IntN(2)]}[column%4])
		}
	}
	header, body, _ := strings.Cut(s.Text(','), "\n")
	part := []byte(s.Parquet(false))
	for _, format := range []string{"csv", "parquet"} {
		for _, rows := range []int{100_000, 1_000_000} {
			b.Run(fmt.Sprint(format, "/", rows), func(b *testing.B) {
				var files []File
				for i := range rows / block {
					files = append(files, Bytes(fmt.Sprint("t/part-", i), part))
				}
				if format == "csv" {
					files = file(header + "\n" + strings.Repeat(body, rows/block))
				}
				var kept *Table
				var before, after runtime.MemStats
				runtime.GC()
				runtime.ReadMemStats(&before)
				total := allocated(func() {
					for b.Loop() {
						kept = read(b, files, Options{})
					}
				})
				runtime.GC()
				runtime.ReadMemStats(&after)
				cells := float64(kept.Rows * columns)
				b.ReportMetric(float64(b.Elapsed())/float64(b.N)/cells, "ns/cell")
				b.ReportMetric(float64(total)/float64(b.N)/cells, "allocated-B/cell")
				b.ReportMetric((float64(after.HeapAlloc)-float64(before.HeapAlloc))/cells, "kept-B/cell")
				runtime.KeepAlive(files)
			})
		}
	}
}
