package table

import (
	"cmp"
	"encoding/binary"
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/html/charset"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/dropout-operator/dropout-operator/engine/badinput"
)

// decode returns r as UTF-8. The library goes by a byte order mark, then the label, then whether
// the sample is valid UTF-8, and otherwise takes Windows-1252.
func decode(r io.Reader, sample accents, label string) io.Reader {
	e, _, _ := charset.DetermineEncoding(sample, "text/plain; charset="+label)
	return transform.NewReader(r, unicode.BOMOverride(e.NewDecoder()))
}

// accents are a file's first bytes outside ASCII, wherever they stand. The library looks at one
// kilobyte, and in most files the first accent comes later than that.
type accents []byte

func (a *accents) collect(chunk []byte) {
	const wanted, highBits = 1024, 0x8080808080808080
	for i := 0; i < len(chunk) && len(*a) < wanted; i++ {
		if b := chunk[i]; b >= utf8.RuneSelf {
			*a = append(*a, b)
			continue
		}
		if n := len(*a); n == 0 || (*a)[n-1] != ' ' {
			*a = append(*a, ' ')
		}
		for i+9 <= len(chunk) && binary.LittleEndian.Uint64(chunk[i+1:])&highBits == 0 {
			i += 8
		}
	}
}

// sample ends with a space, because the library ignores a last character that may be cut short.
func (a accents) sample() accents { return append(slices.Clip(a), ' ') }

// codePages gives the standard labels for the names that Windows and Python users know.
var codePages = map[string]string{
	"cp932": "shift_jis", "cp936": "gbk", "cp949": "euc-kr", "ms949": "euc-kr", "cp950": "big5", "cp874": "windows-874",
	"latin-1": "latin1", "utf-8-sig": "utf-8", "macroman": "macintosh",
}

func encodingLabel(name string) (string, error) {
	lower := strings.ToLower(name)
	e, label := charset.Lookup(cmp.Or(codePages[lower], lower))
	if e == nil && name != "" {
		return "", badinput.Errorf("cohort.encoding %q is not known; use a name such as UTF-8, CP949, Shift_JIS or Windows-1250", name)
	}
	return label, nil
}
