package table

import (
	"bufio"
	"encoding/csv"
	"io"
	"slices"
	"strings"
)

// lineReader splits text into rows as [csv.Reader] does, apart from spaces around a cell. Nearly every
// row is one line whose quotes, if any, enclose no separator. It cuts those up itself, which is
// several times faster, and leaves all others to the library.
type lineReader struct {
	source    *bufio.Reader // shared with csv
	csv       *csv.Reader
	separator byte

	ahead string // a copy of the next bytes of source
	line  int    // the last that was read
	taken int    // the lines that csv has not seen
	ends  []int32
	cells []string
}

func newLineReader(r io.Reader, size int64, separator rune) *lineReader {
	const adopted = 4 << 10 // csv would put a smaller buffer behind its own
	source := bufio.NewReaderSize(r, int(max(adopted, min(size, 128<<10))))
	l := &lineReader{source: source, csv: newCSVReader(source, separator), separator: byte(separator)}
	l.csv.ReuseRecord = true
	return l
}

func newCSVReader(r io.Reader, separator rune) *csv.Reader {
	reader := csv.NewReader(r)
	reader.Comma, reader.FieldsPerRecord, reader.LazyQuotes = separator, -1, true
	reader.TrimLeadingSpace = separator != '\t' // lets a quote open after a space
	return reader
}

// next returns the next row. Its slice of cells is valid until the next call.
func (l *lineReader) next() (record, error) {
	if l.ahead == "" {
		buffered, _ := l.source.Peek(l.source.Buffered())
		l.ahead = string(buffered)
	}
	if line, rest, whole := strings.Cut(l.ahead, "\n"); whole && l.split(strings.TrimSuffix(line, "\r")) {
		_, err := l.source.Discard(len(line) + 1)
		l.ahead, l.line, l.taken = rest, l.line+1, l.taken+1
		return record{l.cells, l.line}, err
	}
	start := l.csv.InputOffset()
	cells, err := l.csv.Read()
	l.ahead = l.ahead[min(int64(len(l.ahead)), l.csv.InputOffset()-start):]
	if len(cells) == 0 {
		return record{}, err
	}
	first, _ := l.csv.FieldPos(0)
	last, _ := l.csv.FieldPos(len(cells) - 1)
	l.line = l.taken + last + strings.Count(cells[len(cells)-1], "\n")
	return record{cells, l.taken + first}, err
}

// split sets the cells of a line, and reports whether that is all there is to it.
func (l *lineReader) split(line string) bool {
	l.ends = slices.Grow(l.ends[:0], len(line)+1)
	ends, count, separator := l.ends[:len(line)+1], 0, l.separator
	for i := range len(line) { // without a branch that would be mispredicted for each cell
		ends[count] = int32(i)
		step := 0
		if line[i] == separator {
			step = 1
		}
		count += step
	}
	ends[count] = int32(len(line))
	l.cells = slices.Grow(l.cells[:0], count+1)[:count+1]
	cells, start := l.cells, int32(0)
	for i := range cells {
		cells[i], start = line[start:ends[i]], ends[i]+1
	}
	quotes := strings.Count(line, `"`)
	for i := 0; quotes > 0 && i < len(cells); i++ {
		if cell := cells[i]; len(cell) >= 2 && cell[0] == '"' && cell[len(cell)-1] == '"' {
			cells[i], quotes = cell[1:len(cell)-1], quotes-2
		}
	}
	return quotes == 0 && line != ""
}
