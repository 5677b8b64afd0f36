package mlp

import "github.com/dropout-operator/dropout-operator/internal/engine/vec"

// network is each layer's weights, inputs by outputs. The last row is the biases, and every
// layer's input ends in a one to match. The last layer has one output, the log-odds.
type network []vec.Matrix

// pass runs a network on up to a fixed number of rows at a time.
type pass struct {
	net network
	// hidden is each hidden layer's output, and so the next layer's input.
	hidden  []vec.Matrix
	last    []float32 // the last layer's weights, as a padded vector
	logOdds []float32
}

func newPass(net network, rows int) *pass {
	p := &pass{net: net, last: vec.NewVector(net[len(net)-1].Rows), logOdds: make([]float32, rows)}
	for _, next := range net[1:] {
		p.hidden = append(p.hidden, vec.NewMatrix(rows, next.Rows))
	}
	return p
}

// forward returns each row's log-odds, which the next call overwrites.
func (p *pass) forward(x vec.Matrix) []float32 {
	for l, output := range p.hidden {
		output = output.Slice(0, x.Rows)
		vec.MulRectified(output, x, p.net[l])
		output.SetColumn(output.Cols-1, 1)
		x = output
	}
	last := p.net[len(p.hidden)]
	for j := range last.Rows {
		p.last[j] = last.Row(j)[0]
	}
	for i := range x.Rows {
		p.logOdds[i] = vec.Dot(x.Padded(i), p.last)
	}
	return p.logOdds[:x.Rows]
}
