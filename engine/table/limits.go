package table

import "github.com/dropout-operator/dropout-operator/engine/badinput"

// The limits on one table, with all its parts. Those on size are checked before any row is kept.
const (
	maxBytes         = 8 << 30 // after decompression
	maxRows          = 20_000_000
	maxColumns       = 20_000
	maxCells         = 500_000_000
	maxCellBytes     = 64 << 10
	maxRecordBytes   = 1 << 20  // one row of a text file
	maxSheetRowBytes = 8 << 20  // one row of a sheet, as XML
	maxPieceBytes    = 64 << 20 // what a library holds whole, such as a Parquet page
	maxLevels        = 20_000
)

// The limits on a table that is read by [ReadLong].
const (
	maxLongBytes = 32 << 30
	maxLongRows  = 250_000_000
	maxLongCells = 2_000_000_000
)

// extent is how large a file or a table is, at most.
type extent struct {
	bytes, rows, columns int64
	long                 bool
}

func (e extent) check(name string) error {
	const cure = "export fewer terms or columns"
	var bytes, rows, cells int64 = maxBytes, maxRows, maxCells
	if e.long {
		bytes, rows, cells = maxLongBytes, maxLongRows, maxLongCells
	}
	switch {
	case e.bytes > bytes:
		return badinput.Errorf("%s holds more than the limit of %d GiB after decompression; %s", name, bytes>>30, cure)
	case e.rows > rows:
		return badinput.Errorf("%s has more than the limit of %d rows; %s", name, rows, cure)
	case e.columns > maxColumns:
		return badinput.Errorf("%s has more than the limit of %d columns; %s", name, maxColumns, cure)
	case e.rows*e.columns > cells:
		return badinput.Errorf("%s has more than the limit of %d cells; %s", name, cells, cure)
	}
	return nil
}
