package career

import (
	"math"
	"slices"

	"github.com/dropout-operator/dropout-operator/internal/engine/dataset"
)

// Peers is an average over the students who share a category, such as a programme, as it stood in
// the roster's term.
type Peers struct {
	By string `json:"by"`
	// Of is the series that is averaged. Without it, the average is the rate of leaving.
	Of string `json:"of,omitempty"`
	// Means holds the average by category, and under "" that of all.
	Means map[string]float32 `json:"means"`
}

const (
	// fewestPeerGroups sets apart the categories that a tree cannot simply learn one by one.
	fewestPeerGroups = 8
	mostPeerColumns  = 2
	// priorRows pulls a small group's average towards that of all, which also keeps any one
	// student's values out of the model file.
	priorRows = 50
	// yearlyFade is the weight that a year leaves of earlier terms.
	yearlyFade = 0.75
)

func (p *regular) choosePeers(dynamics map[string]Dynamics) (peers []Peers) {
	groupings := slices.DeleteFunc(slices.Clone(p.Series), func(s Series) bool { return len(s.Levels) < fewestPeerGroups })
	slices.SortStableFunc(groupings, func(a, b Series) int { return len(b.Levels) - len(a.Levels) })
	for i, by := range groupings[:min(len(groupings), mostPeerColumns)] {
		peers = append(peers, Peers{By: by.Name})
		for _, of := range p.Series {
			if kind := dynamics[of.Name]; i == 0 && !of.Categorical && !of.Brief && (kind == Varying || kind == Persistent || kind == Cumulative) {
				peers = append(peers, Peers{By: by.Name, Of: of.Name})
			}
		}
	}
	for i, peer := range peers {
		by, _ := p.series(peer.By)
		means := p.peerMeans(peer, p.known(by), len(by.Levels))[len(p.Years)-1]
		peers[i].Means = map[string]float32{}
		for code, level := range append(slices.Clone(by.Levels), "") {
			if !dataset.Missing(means[code]) {
				peers[i].Means[level] = means[code]
			}
		}
	}
	return peers
}

// peerMeans returns the average by term and category, from what was known in that term. The last
// entry of a term is the average of all.
func (p *regular) peerMeans(peer Peers, codes []float32, levels int) [][]float32 {
	type tally struct{ sum, weight float64 }
	fresh := make([][]tally, len(p.Years))
	for term := range fresh {
		fresh[term] = make([]tally, levels+1)
	}
	values, delay := p.averaged(peer)
	for step, value := range values {
		term := p.at(int32(step)).Term + delay
		if dataset.Missing(value) || dataset.Missing(codes[step]) || int(term) >= len(fresh) {
			continue
		}
		for _, code := range [2]int{int(codes[step]), levels} {
			fresh[term][code].sum += float64(value)
			fresh[term][code].weight++
		}
	}
	means, running := make([][]float32, len(fresh)), make([]tally, levels+1)
	for term := range fresh {
		fade := math.Pow(yearlyFade, p.Years[term]-p.Years[max(0, term-1)])
		for code, t := range fresh[term] {
			running[code] = tally{fade*running[code].sum + t.sum, fade*running[code].weight + t.weight}
		}
		all := running[levels].sum / running[levels].weight
		for _, t := range running {
			means[term] = append(means[term], float32((t.sum+priorRows*all)/(t.weight+priorRows)))
		}
	}
	return means
}

// averaged returns what is averaged at each step, and after how many terms it is known.
func (p *regular) averaged(peer Peers) (values []float32, delay int32) {
	if of, ok := p.series(peer.Of); ok {
		return p.known(of), 0
	}
	values = make([]float32, len(p.enrolment))
	for step := range values {
		if enrolment := p.at(int32(step)); !enrolment.Labelled {
			values[step] = dataset.NaN
		} else if enrolment.Left {
			values[step] = 1
		}
	}
	return values, p.Horizon
}

func (b *builder) addPeers() {
	for _, peer := range b.Peers {
		by, ok := b.series(peer.By)
		if !ok || !by.Categorical {
			continue
		}
		codes := b.known(by)
		means := b.peerMeans(peer, codes, len(by.Levels))
		for code, level := range append(slices.Clone(by.Levels), "") {
			means[len(means)-1][code] = peer.mean(level)
		}
		usual := func(step int32) float64 {
			if dataset.Missing(codes[step]) {
				return math.NaN()
			}
			return float64(means[b.at(step).Term][int(codes[step])])
		}
		of, ok := b.series(peer.Of)
		if !ok {
			f := by.feature("leaving", "share of its students who left")
			f.Share, f.RateOf = true, by.Name
			b.add(f, usual)
			continue
		}
		values, f := b.known(of), of.feature("peers", "against others of the same "+by.Label)
		f.Rise, f.Fall = against(of.Label, "the average in their "+by.Label)
		f.Topic = b.topic(of)
		b.add(f, func(step int32) float64 { return float64(values[step]) - usual(step) })
	}
}

func (p Peers) mean(level string) float32 {
	for _, key := range []string{level, ""} {
		if mean, ok := p.Means[key]; ok {
			return mean
		}
	}
	return dataset.NaN
}
