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

// extent is how large a file or a table is, at most.
type extent struct{ bytes, rows, columns int64 }

func (e extent) check(name string) error {
	const cure = "export fewer terms or columns"
	switch {
	case e.bytes > maxBytes:
		return badinput.Errorf("%s holds more than the limit of %d GiB after decompression; %s", name, maxBytes>>30, cure)
	case e.rows > maxRows:
		return badinput.Errorf("%s has more than the limit of %d rows; %s", name, maxRows, cure)
	case e.columns > maxColumns:
		return badinput.Errorf("%s has more than the limit of %d columns; %s", name, maxColumns, cure)
	case e.rows*e.columns > maxCells:
		return badinput.Errorf("%s has more than the limit of %d cells; %s", name, maxCells, cure)
	}
	return nil
}
