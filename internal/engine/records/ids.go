package records

import (
	"bytes"
	"context"
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/dropout-operator/dropout-operator/engine/badinput"
	"github.com/dropout-operator/dropout-operator/engine/spec"
	"github.com/dropout-operator/dropout-operator/engine/table"
	"github.com/dropout-operator/dropout-operator/internal/engine/dataset"
	"github.com/dropout-operator/dropout-operator/internal/engine/ranked"
)

// IDFile is a file in which people name students, such as those to leave out. It may have no rows.
type IDFile struct {
	*Sheet
	// Keys identifies each row's student, as the file spells them.
	Keys []string
}

// ReadIDFile reads the id columns of a file, and the others that are named, as text. With one id
// column, the file may also be a bare list of ids, one on each line.
func ReadIDFile(ctx context.Context, source Source, path string, s Schema, encoding string, others ...string) (*IDFile, error) {
	files, err := source(ctx, path)
	if err != nil {
		return nil, err
	}
	if len(files) == 1 && len(s.ID) == 1 {
		if files[0], err = headed(files[0], s); err != nil {
			return nil, err
		}
	}
	names := slices.Concat(s.ID, others)
	t, err := table.Read(ctx, files, table.Options{
		Format: spec.Format{Encoding: encoding, SkipUnnamed: true}, Aliases: s.Aliases,
		Verbatim: names, Skip: func(name string) bool { return !table.Among(names, name) },
	})
	if err != nil {
		return nil, err
	}
	f := &IDFile{Sheet: newSheet(t), Keys: make([]string, t.Rows)}
	for _, name := range s.ID {
		if f.Find(name) == nil {
			return nil, badinput.Errorf("%s has no column %q; head the students' ids with that name, as in cohort.id, or map the file's name for it in cohort.aliases", t.Name, name)
		}
	}
	id, err := f.id(s.ID)
	if err != nil {
		return nil, err
	}
	for row := range f.Keys {
		f.Keys[row] = id.Text(int32(row))
	}
	return f, nil
}

// headed puts the id column's name above a bare list of ids. It leaves any other file as it is,
// so that an empty one, as a failed export leaves, is refused.
func headed(f table.File, s Schema) (table.File, error) {
	const longestBareList = 64 << 20
	if f.Size > longestBareList {
		return f, nil
	}
	text, err := io.ReadAll(io.NewSectionReader(f, 0, f.Size))
	if err != nil || len(bytes.TrimSpace(text)) == 0 || !utf8.Valid(text) || bytes.ContainsAny(text, ",;\t|\x00") {
		return f, err
	}
	var list bytes.Buffer
	list.WriteString(`"` + strings.ReplaceAll(s.ID[0], `"`, `""`) + "\"\n")
	for line := range strings.FieldsFuncSeq(string(text), func(r rune) bool { return r == '\n' || r == '\r' || r == '\ufeff' }) {
		if !table.Among(s.ID, strings.Trim(line, `"`)) {
			list.WriteString(line + "\n")
		}
	}
	return table.File{Name: f.Name, Size: int64(list.Len()), ReaderAt: bytes.NewReader(list.Bytes())}, nil
}

// Column returns one of the other columns, which is empty in every row if the file lacks it.
func (f *IDFile) Column(name string) Attribute {
	return NewAttribute(name, f.Find(name), dataset.AllRows(f.Rows))
}

// Choice reads a column whose cells are each one of the allowed words, or empty, as [table.Level] spells them.
func (f *IDFile) Choice(name string, allowed ...string) (Attribute, error) {
	column := f.Column(name).Respelled(table.Level)
	for code, level := range column.Levels {
		if !slices.ContainsFunc(allowed, func(word string) bool { return table.Level(word) == level }) {
			return column, badinput.Errorf("%s, column %q: write %s, or leave the cell empty", f.Where(slices.Index(column.Codes, int32(code))), name, strings.Join(allowed, " or "))
		}
	}
	return column, nil
}

// Directory finds students by ids that were typed, or that a spreadsheet has saved.
type Directory struct {
	exact map[string]bool
	loose map[string][]string
}

// NewDirectory returns the directory of the students with these keys.
func NewDirectory(keys map[string]bool) *Directory { return &Directory{exact: keys} }

// Find returns the key as it is, if a student has it, and otherwise the keys that differ from it
// only in letter case or leading zeros.
func (d *Directory) Find(key string) []string {
	if d.exact[key] {
		return []string{key}
	}
	if d.loose == nil {
		d.loose = make(map[string][]string, len(d.exact))
		for known := range d.exact {
			d.loose[loosely(known)] = append(d.loose[loosely(known)], known)
		}
	}
	return slices.Sorted(slices.Values(d.loose[loosely(key)]))
}

func loosely(key string) string {
	parts := strings.Split(key, ranked.KeySeparator)
	for i, part := range parts {
		parts[i] = strings.TrimLeft(table.Fold(part), "0")
	}
	return strings.Join(parts, ranked.KeySeparator)
}
