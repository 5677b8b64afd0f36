// Package partfile tells the parts of a table from the other files in its folder.
package partfile

import (
	"strings"

	"github.com/dropout-operator/dropout-operator/engine/badinput"
)

// IsPart reports whether a file under a table's folder holds rows. What exporters and editors leave
// beside the parts does not: _SUCCESS, _temporary/, .crc files and Excel's ~$ locks. The log of a
// Delta table is bad input.
func IsPart(folder, name string) (bool, error) {
	if table, _, isLog := strings.Cut("/"+name, "/_delta_log/"); isLog {
		return false, badinput.Errorf("%s is a Delta table, whose files include deleted rows; export it as plain Parquet", (table + "/")[1:])
	}
	below := "/" + strings.TrimPrefix(name, folder)
	return !strings.Contains(below, "/_") && !strings.Contains(below, "/.") && !strings.Contains(below, "/~$"), nil
}
