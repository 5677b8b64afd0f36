package ensemble

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/dropout-operator/dropout-operator/internal/engine/learn/tree/internal/binning"
)

type savedModel struct {
	Base   float64         `json:"base,omitempty"`
	Coders []binning.Coder `json:"columns"`
	Trees  []savedTree     `json:"trees"`
}

// savedTree lists the nodes in preorder. It holds no links, so it cannot hold a cycle.
type savedTree struct {
	Columns []int32   `json:"columns"`        // by node
	Cuts    []Cut     `json:"cuts,omitempty"` // by split
	Sets    [][]uint8 `json:"sets,omitempty"`
	Values  []float32 `json:"values"` // by leaf
	Rows    []int32   `json:"rows"`   // by leaf
}

// leafColumn stands for a leaf among the columns.
const leafColumn = -1

// MarshalJSON writes what [Decode] reads.
func (m *Model) MarshalJSON() ([]byte, error) {
	saved := savedModel{Base: m.Base, Coders: make([]binning.Coder, len(m.Coders)), Trees: make([]savedTree, len(m.Trees))}
	for j, used := range usedColumns(m) {
		if used {
			saved.Coders[j] = m.Coders[j]
		}
	}
	for i, t := range m.Trees {
		saved.Trees[i].Sets = t.Sets
		saved.Trees[i].write(t, 0)
	}
	return json.Marshal(saved)
}

func (s *savedTree) write(t *Tree, node int32) {
	n := t.Nodes[node]
	if n.Left == 0 {
		s.Columns, s.Values, s.Rows = append(s.Columns, leafColumn), append(s.Values, n.Value), append(s.Rows, n.Rows)
		return
	}
	s.Columns, s.Cuts = append(s.Columns, n.Column), append(s.Cuts, n.Cut)
	s.write(t, n.Left)
	s.write(t, n.Left+1)
}

// Decode reads a saved model for columns with the given numbers of levels, and refuses a damaged one.
func Decode(data []byte, levels []int, boosted bool) (*Model, error) {
	var saved savedModel
	if err := json.Unmarshal(data, &saved); err != nil {
		return nil, fmt.Errorf("reading the trees: %w", err)
	}
	if len(saved.Coders) != len(levels) {
		return nil, fmt.Errorf("the trees are for %d columns, not %d", len(saved.Coders), len(levels))
	}
	if len(saved.Trees) == 0 || !boosted && saved.Base != 0 {
		return nil, errors.New("the model has no trees, or another learner's")
	}
	for j, coder := range saved.Coders {
		if !suits(coder, levels[j]) {
			return nil, fmt.Errorf("the bins of column %d do not suit it", j+1)
		}
	}
	m := &Model{Coders: saved.Coders, Trees: make([]*Tree, len(saved.Trees)), Boosted: boosted, Base: saved.Base}
	for i, s := range saved.Trees {
		r := treeReader{savedTree: s, model: m, tree: &Tree{Nodes: make([]Node, 1, 1+len(s.Columns)), Sets: s.Sets}}
		if !r.read(0, 0) || len(r.Columns)+len(r.Cuts)+len(r.Values)+len(r.Rows) > 0 {
			return nil, fmt.Errorf("tree %d is damaged", i+1)
		}
		m.Trees[i] = r.tree
	}
	return m, nil
}

func suits(coder binning.Coder, levels int) bool {
	if len(coder.Levels) > 0 {
		return len(coder.Levels) == levels && len(coder.Edges) == 0
	}
	return len(coder.Edges) == 0 || levels == 0 && len(coder.Edges)+2 <= binning.MaxBins && slices.IsSorted(coder.Edges)
}

// treeReader uses up a saved tree's lists. Its methods report whether what they read is sound.
type treeReader struct {
	savedTree
	model *Model
	tree  *Tree
}

func (r *treeReader) read(node int32, depth int) bool {
	column, ok := next(&r.Columns)
	if !ok || depth > MaxDepth {
		return false
	}
	if column == leafColumn {
		return r.readLeaf(node)
	}
	cut, ok := next(&r.Cuts)
	if !ok || column < 0 || int(column) >= len(r.model.Coders) || int(^cut) >= len(r.Sets) || cut > Threshold(binning.MaxBins-1, true) {
		return false
	}
	left := r.tree.Split(node, column, cut, Node{}, Node{})
	if !r.read(left, depth+1) || !r.read(left+1, depth+1) {
		return false
	}
	rows := int64(r.tree.Nodes[left].Rows) + int64(r.tree.Nodes[left+1].Rows)
	r.tree.Nodes[node].Rows = int32(rows)
	return rows <= math.MaxInt32
}

func (r *treeReader) readLeaf(node int32) bool {
	value, hasValue := next(&r.Values)
	rows, _ := next(&r.Rows)
	r.tree.Nodes[node] = Node{Value: value, Rows: rows}
	return hasValue && rows > 0 && (r.model.Boosted || value >= 0 && value <= 1)
}

func next[T any](list *[]T) (first T, ok bool) {
	if len(*list) == 0 {
		return first, false
	}
	first, *list = (*list)[0], (*list)[1:]
	return first, true
}
