package model

// Marks holds the values that mark a student out, which alone are given as reasons.
type Marks struct {
	// Left is the share of the training rows that left.
	Left     float64         `json:"left"`
	Features map[string]Mark `json:"features"`
}

// Mark is the values of one feature that are not typical, and whose students left more often.
type Mark struct {
	// Below and Above bound an amount's unremarkable values. Nil is no bound.
	Below *float32 `json:"below,omitempty"`
	Above *float32 `json:"above,omitempty"`
	// Levels holds the marked categories or codes, with the share of their students who left.
	Levels map[string]float64 `json:"levels,omitempty"`
}

// MarksOut reports whether a value of a feature, which is spelled as given, marks a student out. A
// model without marks knows only what is typical.
func (p *Predictor) MarksOut(feature string, value float32, spelled string) bool {
	typical, tellsApart := p.Typical[feature]
	if !tellsApart || spelled == typical {
		return false
	}
	if p.Marks == nil {
		return true
	}
	mark := p.Marks.Features[feature]
	_, marked := mark.Levels[spelled]
	return marked || mark.Below != nil && value < *mark.Below || mark.Above != nil && value > *mark.Above
}
