package table

import (
	"context"

	"github.com/dropout-operator/dropout-operator/engine/badinput"
)

func openWorkbook(_ context.Context, f File) (source, error) {
	return nil, badinput.Errorf("%s is a workbook; save it as CSV", f.Name)
}
