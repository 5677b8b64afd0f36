package ranked

import (
	"bytes"
	"encoding/csv"
	"errors"
	"io"

	"github.com/dropout-operator/dropout-operator/internal/engine/formula"
)

// Rewrite passes each row of one of a run's CSV files to edit, header first, as its cells and as its
// bytes. It returns the file that the results make.
func Rewrite(sheet []byte, edit func(cells []string, row []byte) []byte) ([]byte, error) {
	body := bytes.TrimPrefix(sheet, []byte("\ufeff"))
	rewritten := append(make([]byte, 0, len(sheet)), sheet[:len(sheet)-len(body)]...)
	rows := csv.NewReader(bytes.NewReader(body))
	rows.ReuseRecord = true
	for {
		start := rows.InputOffset()
		cells, err := rows.Read()
		if errors.Is(err, io.EOF) {
			return rewritten, nil
		} else if err != nil {
			return nil, ErrMalformed
		}
		for i, cell := range cells {
			cells[i] = formula.Unguard(cell)
		}
		rewritten = append(rewritten, edit(cells, body[start:rows.InputOffset()])...)
	}
}
