package feature

import (
	"context"
	"slices"

	"github.com/dropout-operator/dropout-operator/engine/table"
	"github.com/dropout-operator/dropout-operator/internal/engine/dataset"
	"github.com/dropout-operator/dropout-operator/internal/engine/feature/tally"
	"github.com/dropout-operator/dropout-operator/internal/engine/label"
	"github.com/dropout-operator/dropout-operator/internal/engine/records"
)

// fitTables decides the features of the further tables. A table that gives none has no recipe.
func fitTables(r *records.Records, l *label.Labels, o Options) (recipes []tally.Recipe, notes []tally.Notes) {
	options := tally.Options{AtStart: r.Schema.Dated || len(o.KnownAtStart) > 0, Late: o.Late, Out: o.Out, Labels: r.Schema.Labels}
	for _, f := range r.Further {
		recipe, noted := tally.Fit(f, l, options)
		if recipe.Current || recipe.Previous {
			recipes = append(recipes, recipe)
		}
		notes = append(notes, noted)
	}
	return recipes, notes
}

func (y Layout) applyTables(ctx context.Context, r *records.Records, l *label.Labels, f *Frame) error {
	if r.Schema.Dated && y.Career == nil { // a day of the term means something else in each season
		seasons := records.Encode("(season)", len(l.Term), func(row int32) string { return l.Timeline.Terms[l.Term[row]].Season })
		f.Features = append(f.Features, dataset.Feature{Name: seasons.Name, Label: "season", Variable: "season", Categorical: true, Levels: seasons.Levels})
		f.Values = append(f.Values, records.Floats(&table.Column{Codes: seasons.Codes}, dataset.AllRows(len(l.Term))))
	}
	for _, recipe := range y.Tables {
		features, err := recipe.Apply(ctx, r.Named(recipe.Name), l)
		if err != nil {
			return err
		}
		for _, feature := range features {
			if feature.Column != "" {
				f.Direct = append(f.Direct, Direct{len(f.Features), feature.Column, recipe.Date != ""})
			}
			f.Features, f.Values = append(f.Features, feature.Feature), append(f.Values, feature.Values)
		}
	}
	return nil
}

// RequireWholeTables refuses a further table that was cut down to the students to score.
func (y Layout) RequireWholeTables(r *records.Records, l *label.Labels) error {
	for _, recipe := range y.Tables {
		if err := recipe.RequireWhole(r.Named(recipe.Name), l); err != nil {
			return err
		}
	}
	return nil
}

// TableColumn returns the recipe and the column behind a qualified name, if that is learned from.
func (y Layout) TableColumn(name string) (tally.Recipe, tally.Column, bool) {
	for _, recipe := range y.Tables {
		at := slices.IndexFunc(recipe.Columns, func(c tally.Column) bool {
			return table.Fold(records.Qualified(recipe.Name, c.Name)) == table.Fold(name)
		})
		if at >= 0 && (recipe.Previous || !recipe.Columns[at].Late) {
			return recipe, recipe.Columns[at], true
		}
	}
	return tally.Recipe{}, tally.Column{}, false
}

// HasEarlierTerms reports whether a further table's column, without dates, can fall back on the term before.
func (y Layout) HasEarlierTerms(name string) bool {
	recipe, c, ok := y.TableColumn(name)
	return ok && recipe.Date == "" && recipe.Current && recipe.Previous && !c.Late
}
