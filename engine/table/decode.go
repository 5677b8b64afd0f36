package table

import (
	"cmp"
	"io"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/dropout-operator/dropout-operator/engine/badinput"
)

// decode returns r as UTF-8, or fails with [encoding.ErrInvalidUTF8]. A byte order mark overrules e.
func decode(r io.Reader, e encoding.Encoding) io.Reader {
	return transform.NewReader(r, transform.Chain(unicode.BOMOverride(e.NewDecoder()), validator{}))
}

// validator is [encoding.UTF8Validator], with a faster way through text that is valid.
type validator struct{ transform.NopResetter }

func (validator) Transform(dst, src []byte, atEOF bool) (written, read int, err error) {
	if len(src) <= len(dst) && utf8.Valid(src) {
		return copy(dst, src), len(src), nil
	}
	return encoding.UTF8Validator.Transform(dst, src, atEOF)
}

// codePages gives the standard labels for the names that Windows and Python users know.
var codePages = map[string]string{
	"cp932": "shift_jis", "cp936": "gbk", "cp949": "euc-kr", "ms949": "euc-kr", "cp950": "big5", "cp874": "windows-874",
	"latin-1": "latin1", "utf-8-sig": "utf-8", "macroman": "macintosh",
}

// namedEncoding is UTF-8 unless told otherwise. No code page is guessed, since the same bytes are
// letters in several.
func namedEncoding(name string) (encoding.Encoding, error) {
	e, err := htmlindex.Get(cmp.Or(codePages[strings.ToLower(name)], name, "utf-8"))
	if err != nil {
		return nil, badinput.Errorf("cohort.encoding %q is not known; use a name such as Windows-1252, CP949 or Shift_JIS", name)
	}
	if e == unicode.UTF8 { // whose decoder would paper over invalid bytes
		return encoding.Nop, nil
	}
	return e, nil
}
