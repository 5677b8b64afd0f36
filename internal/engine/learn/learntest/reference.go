package learntest

import (
	"encoding/csv"
	"os"
	"strconv"
	"strings"
	"testing"

	"github.com/dropout-operator/dropout-operator/internal/engine/dataset"
)

// ReadNumbers reads a CSV file of numbers that a reference program wrote: its header, and its rows.
func ReadNumbers(t testing.TB, path string) (header []string, rows [][]float64) {
	t.Helper()
	file, err := os.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	records, err := csv.NewReader(file).ReadAll()
	if err != nil || len(records) < 2 {
		t.Fatalf("%s has %d lines, error %v", path, len(records), err)
	}
	for _, record := range records[1:] {
		row := make([]float64, len(record))
		for j, text := range record {
			if row[j], err = strconv.ParseFloat(text, 64); err != nil {
				t.Fatal(err)
			}
		}
		rows = append(rows, row)
	}
	return records[0], rows
}

// ReadDataset reads a reference program's input. The first column is 1 for a dropout, and columns
// whose names begin with "category" hold levels from 0.
func ReadDataset(t testing.TB, path string) *dataset.Dataset {
	t.Helper()
	header, rows := ReadNumbers(t, path)
	d := &dataset.Dataset{Matrix: &dataset.Matrix{Rows: len(rows), Columns: make([]dataset.Column, len(header)-1)}}
	for _, row := range rows {
		d.Left = append(d.Left, row[0] == 1)
		for j, value := range row[1:] {
			column := &d.Columns[j]
			column.Values = append(column.Values, float32(value))
			if strings.HasPrefix(header[1+j], "category") && value >= float64(column.Levels) {
				column.Levels = int(value) + 1
			}
		}
	}
	return d
}
