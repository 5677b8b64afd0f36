package table

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/xml"
	"errors"
	"io"
	"regexp"
	"slices"
	"unicode/utf8"

	"github.com/tdewolff/parse/v2"
	lex "github.com/tdewolff/parse/v2/xml"
	"golang.org/x/net/html/charset"
)

// xmlReader streams a document through a lexer that is several times faster than encoding/xml, and adds
// the checks that the lexer leaves out: tags must nest, and text must be escaped.
type xmlReader struct {
	ctx       context.Context
	malformed error

	source io.Reader // nil once all is in the window
	window []byte
	input  *parse.Input
	lexer  *lex.Lexer

	open   []byte // the names of the open elements, each after a space
	closes bool   // the last start was also an end

	// These describe the last token, until the next. Names have no prefix.
	name, text []byte
	attributes []xmlAttribute
}

type xmlAttribute struct{ name, value []byte }

type xmlToken int

const (
	xmlOther xmlToken = iota
	xmlStart
	xmlEnd
	xmlText
)

var declaredEncoding = regexp.MustCompile(`^\x{feff}?<\?xml[^>]*encoding\s*=\s*["']([^"']+)`)

// newXMLReader takes the error to return if the document is malformed.
func newXMLReader(ctx context.Context, r io.Reader, malformed error) (*xmlReader, error) {
	buffered := bufio.NewReader(r)
	x := &xmlReader{ctx: ctx, malformed: malformed, source: buffered}
	start, _ := buffered.Peek(256) // an error comes again
	if match := declaredEncoding.FindSubmatch(start); match != nil && !bytes.EqualFold(match[1], []byte("utf-8")) {
		var err error
		if x.source, err = charset.NewReaderLabel(string(match[1]), buffered); err != nil {
			return nil, x.malformed
		}
	}
	return x, x.slide(0)
}

// slide drops the window's first bytes, and reads more.
func (x *xmlReader) slide(drop int) error {
	kept := copy(x.window, x.window[drop:])
	if kept > maxSheetRowBytes {
		return x.malformed
	}
	more := max(kept, 64<<10)
	x.window = slices.Grow(x.window[:kept], more+1) // the lexer ends it with a NUL
	n, err := io.ReadFull(x.source, x.window[kept:kept+more])
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		x.source, err = nil, nil
	}
	x.window = x.window[:kept+n]
	x.input = parse.NewInputBytes(x.window)
	x.lexer = lex.NewLexer(x.input)
	return cmp.Or(err, x.ctx.Err())
}

// next returns the next token, or io.EOF at the end of a whole document.
func (x *xmlReader) next() (xmlToken, error) {
	if x.closes {
		x.closes = false
		return xmlEnd, nil
	}
	for {
		start := x.input.Offset()
		first, last := x.lex()
		if x.input.Offset() < len(x.window) || x.source == nil {
			return x.check(first, last)
		}
		// The window's end may have cut the token short.
		if err := x.slide(start); err != nil {
			return xmlOther, err
		}
	}
}

// lex reads a text or a whole tag, and returns the types of its first and last parts.
func (x *xmlReader) lex() (first, last lex.TokenType) {
	first, _ = x.lexer.Next()
	x.text = x.lexer.Text()
	if first != lex.StartTagToken && first != lex.StartTagPIToken {
		return first, first
	}
	x.attributes = x.attributes[:0]
	for {
		last, _ = x.lexer.Next()
		if last != lex.AttributeToken {
			return first, last
		}
		x.attributes = append(x.attributes, xmlAttribute{x.lexer.Text(), x.lexer.AttrVal()})
	}
}

func (x *xmlReader) check(first, last lex.TokenType) (_ xmlToken, err error) {
	switch {
	case first == lex.ErrorToken && len(x.open) == 0 && errors.Is(x.lexer.Err(), io.EOF):
		return xmlOther, io.EOF
	case last == lex.ErrorToken:
		return xmlOther, x.malformed
	case first == lex.StartTagToken:
		x.name, x.closes = withoutPrefix(x.text), last == lex.StartTagCloseVoidToken
		if !x.closes {
			x.open = append(append(x.open, ' '), x.text...)
		}
		return xmlStart, x.unquoteAttributes()
	case first == lex.EndTagToken:
		outer := len(x.open) - len(x.text) - 1
		if outer < 0 || x.open[outer] != ' ' || !bytes.Equal(x.open[outer+1:], x.text) {
			return xmlOther, x.malformed
		}
		x.name, x.open = withoutPrefix(x.text), x.open[:outer]
		return xmlEnd, nil
	case first == lex.TextToken:
		x.text, err = x.unescape(x.text)
		return xmlText, err
	case first == lex.CDATAToken:
		return xmlText, nil
	}
	return xmlOther, nil
}

func withoutPrefix(name []byte) []byte { return name[slices.Index(name, ':')+1:] }

func (x *xmlReader) unquoteAttributes() (err error) {
	if len(x.name) == 0 || x.name[0] < 'A' || len(x.open) > maxCellBytes { // as when a cell holds an unescaped "<"
		return x.malformed
	}
	for i := 0; i < len(x.attributes) && err == nil; i++ {
		quoted := x.attributes[i].value
		if len(quoted) < 2 || quoted[0] != '"' && quoted[0] != '\'' {
			return x.malformed
		}
		x.attributes[i].value, err = x.unescape(quoted[1 : len(quoted)-1])
	}
	return err
}

// attribute returns the value of one of the last start tag's attributes, or nil.
func (x *xmlReader) attribute(name string) []byte {
	for i := range x.attributes {
		if string(x.attributes[i].name) == name {
			return x.attributes[i].value
		}
	}
	return nil
}

// unescape leaves all but plain text to encoding/xml.
func (x *xmlReader) unescape(text []byte) ([]byte, error) {
	var bits byte
	for _, b := range text {
		if b < ' ' && b != '\n' && b != '\t' || b == '&' || b == '<' {
			return x.decode(text)
		}
		bits |= b
	}
	if bits >= utf8.RuneSelf && !utf8.Valid(text) {
		return nil, x.malformed
	}
	return text, nil
}

func (x *xmlReader) decode(text []byte) ([]byte, error) {
	token, _ := xml.NewDecoder(bytes.NewReader(text)).RawToken() // its error may quote a cell
	decoded, isText := token.(xml.CharData)
	if !isText || slices.Contains(text, '<') {
		return nil, x.malformed
	}
	return decoded, nil
}
