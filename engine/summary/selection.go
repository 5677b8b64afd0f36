package summary

import (
	"cmp"
	"maps"
	"slices"
)

// Selection is the choice of one model, and the evidence for it.
type Selection struct {
	TargetCoverage float64 `json:"targetCoverage"`
	// CoverageSetBy is the candidate whose recall became the target, or "spec", "capacity" or "default".
	CoverageSetBy string  `json:"coverageSetBy"`
	Selected      string  `json:"selected"`
	HighestF1     string  `json:"highestF1"`
	Threshold     float64 `json:"threshold"`
	// Why says in a sentence why the candidate was selected.
	Why string `json:"why"`
	// Validation says in a sentence how the rows were split.
	Validation string `json:"validation"`
	// Pooled is true for a group too small for a model of its own, which uses all groups' model.
	Pooled bool `json:"pooled,omitempty"`

	Leaderboard map[string]Candidate `json:"leaderboard"`
	Test        Test                 `json:"test"`
	// Forecasts judges every candidate on each later year, as the school study does.
	Forecasts []Forecast `json:"forecasts,omitempty"`
	Evidence  Evidence   `json:"evidence,omitzero"`
}

// Standings returns the candidates' names: the selected one, then the others by precision.
func (s *Selection) Standings() []string {
	names := slices.Sorted(maps.Keys(s.Leaderboard))
	slices.SortStableFunc(names, func(a, b string) int { return cmp.Compare(s.Leaderboard[b].Precision, s.Leaderboard[a].Precision) })
	return append([]string{s.Selected}, slices.DeleteFunc(names, func(name string) bool { return name == s.Selected })...)
}

// Members returns the candidates that the selected one averages, or itself alone.
func (s *Selection) Members() []string {
	if members := s.Leaderboard[s.Selected].Members; len(members) > 0 {
		return members
	}
	return []string{s.Selected}
}

// Candidate is a learner and sampler at its best setting. Figures are means over the folds.
type Candidate struct {
	Params map[string]float64 `json:"params,omitempty"`
	// Members are the candidates that a blend averages.
	Members   []string `json:"members,omitempty"`
	Threshold float64  `json:"threshold"`
	Rates
	RecallAtHalf     float64 `json:"recallAtHalf"`
	F1AtHalf         float64 `json:"f1AtHalf"`
	ROCAUC           float64 `json:"rocAuc"`
	AveragePrecision float64 `json:"averagePrecision"`
	// Notes are the departures that the data forced on the sampler.
	Notes []string `json:"notes,omitempty"`
	// Failed is why the candidate has no figures: it could not be fitted.
	Failed string `json:"failed,omitempty"`
}

// Rates are both studies' metrics at one threshold. Recall is also sensitivity and coverage.
type Rates struct {
	Precision        float64 `json:"precision"`
	Recall           float64 `json:"recall"`
	F1               float64 `json:"f1"`
	Accuracy         float64 `json:"accuracy"`
	Specificity      float64 `json:"specificity"`
	BalancedAccuracy float64 `json:"balancedAccuracy"`
	GMean            float64 `json:"gMean"`
}

// Counts is a list compared with the outcomes.
type Counts struct {
	TP       int `json:"tp"`
	FP       int `json:"fp"`
	FN       int `json:"fn"`
	TN       int `json:"tn"`
	ListSize int `json:"listSize"`
	Rates
}

// Test is the university study's Table 3.
type Test struct {
	Selected Counts `json:"selected"`
	// HighestF1 is the candidate with the highest F1, listing at 0.5.
	HighestF1 Counts `json:"highestF1"`
	// HighestF1Tuned is the same candidate at its own derived threshold.
	HighestF1Tuned Counts `json:"highestF1Tuned"`
	// Threshold and TunedThreshold are the scores from which Selected and HighestF1Tuned list.
	Threshold      float64 `json:"threshold,omitempty"`
	TunedThreshold float64 `json:"tunedThreshold,omitempty"`
	// ROCAUC is the selected candidate's.
	ROCAUC float64 `json:"rocAuc"`
	// BeforeRefit is true when the published model was then refitted with the test rows too.
	BeforeRefit bool `json:"beforeRefit,omitempty"`
}

// Forecast is the school study's Tables 3 to 6 for one group and year.
type Forecast struct {
	Term       string            `json:"term"`
	Candidates map[string]Judged `json:"candidates"`
	// Best names the best candidate per metric, among those with a sensitivity of 0.15 or more.
	Best map[string]string `json:"best"`
}

// Judged is one candidate's result in one year.
type Judged struct {
	Counts
	Threshold float64 `json:"threshold"`
	ROCAUC    float64 `json:"rocAuc"`
}

// Figure is a metric under its JSON key.
type Figure struct {
	Name  string
	Value float64
}

// Figures lists the rates in the school study's order.
func (r Rates) Figures() []Figure {
	return []Figure{
		{"accuracy", r.Accuracy}, {"recall", r.Recall}, {"specificity", r.Specificity}, {"precision", r.Precision},
		{"f1", r.F1}, {"gMean", r.GMean}, {"balancedAccuracy", r.BalancedAccuracy},
	}
}

// Figures lists the rates, then the ROC AUC.
func (j Judged) Figures() []Figure { return append(j.Rates.Figures(), Figure{"rocAuc", j.ROCAUC}) }
