package ensemble

import (
	"slices"

	"gonum.org/v1/gonum/integrate/quad"

	"github.com/dropout-operator/dropout-operator/internal/engine/dataset"
	"github.com/dropout-operator/dropout-operator/internal/engine/learn"
	"github.com/dropout-operator/dropout-operator/internal/engine/learn/tree/internal/kernel"
)

// Path-dependent TreeSHAP, in time linear in the depth. For one leaf, let z[j] be the share of
// training rows that the path's splits on column j let through, and o[j] be 1 if they let this row
// through and else 0. The Shapley weights are Beta integrals, so the leaf gives column i
//
//	value · (o[i]-z[i]) · ∫₀¹ ∏_{j≠i} f[j](t) dt,   where f[j](t) = z[j] + (o[j]-z[j])·t.
//
// The integrand is a polynomial, which Gauss-Legendre quadrature integrates exactly. The product of
// all f goes down the tree at the quadrature's points, its sum over the leaves times their values
// comes back up, and each edge credits its column with the change that it makes to (o-z)/f.

// explainBatch is how many rows share the work of computing an edge's factors.
const explainBatch = 128

// Explain implements [learn.Model].
func (m *Model) Explain(x *dataset.Matrix) learn.Explanation {
	scale := 1.0
	if !m.Boosted {
		scale /= float64(len(m.Trees))
	}
	result := learn.Explanation{Base: m.Base, Values: make([][]float64, x.Rows), LogOdds: m.Boosted}
	rules, ruleOf := map[int]*quadrature{}, make([]*quadrature, len(m.Trees))
	onPath := make([]int, len(m.Coders))
	for i, t := range m.Trees {
		result.Base += scale * t.mean()
		points := kernel.PointStep * (1 + (t.pathColumns(0, onPath)-1)/(2*kernel.PointStep))
		if rules[points] == nil {
			rules[points] = newQuadrature(points)
		}
		ruleOf[i] = rules[points]
	}
	used := usedColumns(m)
	e := newExplainer(len(m.Coders))
	for from := 0; from < x.Rows; from += explainBatch {
		to := min(from+explainBatch, x.Rows)
		e.rows, e.bins = to-from, m.code(x, used, from, to)
		for i, t := range m.Trees {
			e.explain(t, ruleOf[i])
		}
		for row := range e.rows {
			values := make([]float64, len(e.columns))
			for j := range values {
				values[j] = scale * e.columns[j].credit[row]
				e.columns[j].credit[row] = 0
			}
			result.Values[from+row] = values
		}
	}
	return result
}

// mean returns the tree's mean value over its training rows.
func (t *Tree) mean() float64 {
	sum := 0.0
	for _, n := range t.Nodes {
		if n.Left == 0 {
			sum += float64(n.Value) * float64(n.Rows)
		}
	}
	return sum / float64(t.Nodes[0].Rows)
}

// pathColumns returns the most columns that a path down from the node adds to those on the path to it.
func (t *Tree) pathColumns(node int32, onPath []int) int {
	n := t.Nodes[node]
	if n.Left == 0 {
		return 0
	}
	onPath[n.Column]++
	most := max(t.pathColumns(n.Left, onPath), t.pathColumns(n.Left+1, onPath))
	onPath[n.Column]--
	if onPath[n.Column] == 0 {
		most++
	}
	return most
}

// quadrature integrates polynomials of degree below twice its number of points over 0 to 1.
type quadrature struct{ points, weights []float64 }

func newQuadrature(points int) *quadrature {
	q := &quadrature{make([]float64, points), make([]float64, points)}
	quad.Legendre{}.FixedLocations(q.points, q.weights, 0, 1)
	return q
}

// How a row fares at an edge.
const (
	strayed = iota // an earlier split on the column has turned it away
	strays
	follows
	fates
)

type columnState struct {
	share  float64 // z
	fate   []uint8 // by row, at the path's last split on the column
	credit [explainBatch]float64
}

// level is the working memory of one depth. Products and sums are by row, then point; factors and
// credits are by fate, then point.
type level struct {
	fate             [explainBatch]uint8
	products, sums   []float64
	factors, credits []float64
}

type explainer struct {
	*quadrature
	tree    *Tree
	rows    int
	bins    [][]uint8
	columns []columnState
	levels  [MaxDepth + 1]*level
	sides   kernel.Sides
}

func newExplainer(columns int) *explainer {
	e := &explainer{columns: make([]columnState, columns)}
	unsplit := slices.Repeat([]uint8{follows}, explainBatch)
	for j := range e.columns {
		e.columns[j].share, e.columns[j].fate = 1, unsplit
	}
	return e
}

func (e *explainer) level(depth int) *level {
	points := len(e.points)
	if e.levels[depth] == nil || cap(e.levels[depth].factors) < fates*points {
		e.levels[depth] = &level{
			products: make([]float64, explainBatch*points), sums: make([]float64, explainBatch*points),
			factors: make([]float64, fates*points), credits: make([]float64, fates*points),
		}
	}
	l := e.levels[depth]
	l.products, l.sums = l.products[:e.rows*points], l.sums[:e.rows*points]
	l.factors, l.credits = l.factors[:fates*points], l.credits[:fates*points]
	return l
}

func (e *explainer) explain(t *Tree, rule *quadrature) {
	if t.Nodes[0].Left == 0 {
		return
	}
	e.tree, e.quadrature = t, rule
	root := e.level(0)
	for row := range e.rows {
		copy(root.products[row*len(e.points):], e.weights)
	}
	e.visit(&t.Nodes[0], root, 0)
}

// visit turns a split's products into its sums, crediting the edges below it.
func (e *explainer) visit(n *Node, above *level, depth int) {
	column, below := &e.columns[n.Column], e.level(depth+1)
	share, before, fate := column.share, column.fate, below.fate[:e.rows]
	clear(above.sums)
	for side := range int32(2) {
		child := &e.tree.Nodes[n.Left+side]
		e.tree.Sides(&e.sides, n.Cut)
		for row, bin := range e.bins[n.Column] {
			fate[row] = before[row] / follows * (strays + (e.sides[bin] ^ uint8(side)))
		}
		column.share, column.fate = share*float64(child.Rows)/float64(n.Rows), fate
		below.setEdge(e.points, share, column.share)
		if child.Left == 0 {
			for i := range below.factors {
				below.factors[i] *= float64(child.Value)
			}
			kernel.Descend(below.sums, above.products, below.factors, fate, len(e.points))
		} else {
			kernel.Descend(below.products, above.products, below.factors, fate, len(e.points))
			e.visit(child, below, depth+1)
		}
		kernel.Ascend(column.credit[:], above.sums, below.sums, below.credits, fate, len(e.points))
	}
	column.share, column.fate = share, before
}

// setEdge sets, for an edge that takes its column's z from before to after, what it multiplies f by
// and what it adds to (o-z)/f. The credits of a row that has strayed are 0.
func (l *level) setEdge(points []float64, before, after float64) {
	n := len(points)
	for i, t := range points {
		inverse, followed := 1/(before+(1-before)*t), after+(1-after)*t
		l.factors[strayed*n+i] = after / before
		l.factors[strays*n+i] = after * (1 - t) * inverse
		l.factors[follows*n+i] = followed * inverse
		l.credits[strayed*n+i] = 0
		l.credits[strays*n+i] = -1/(1-t) - (1-before)*inverse
		l.credits[follows*n+i] = (1-after)/followed - (1-before)*inverse
	}
}
