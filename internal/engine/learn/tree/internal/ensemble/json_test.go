package ensemble

import (
	"encoding/json"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

const (
	soundTree = `"columns":[0,-1,1,-1,-1],"cuts":[3,-1],"sets":["Ag=="],"values":[0.25,0.5,1],"rows":[4,5,6]`
	sound     = `{"columns":[{"edges":[1.5,2.5]},{"levels":"AQID"}],"trees":[{` + soundTree + `}]}`
)

var soundLevels = []int{0, 3}

func TestSavedFormIsStable(t *testing.T) {
	m, err := Decode([]byte(sound), soundLevels, false)
	if err != nil {
		t.Fatal(err)
	}
	x := randomRows(rand.New(rand.NewPCG(1, 0)), 4, 2)
	x.Columns[0].Values, x.Columns[1].Values = []float32{1, float32(math.NaN()), 2, 2}, []float32{0, 0, 1, 2}
	if got, want := m.Score(x), []float64{0.25, 0.25, 0.5, 1}; !slices.Equal(got, want) {
		t.Errorf("scores are %v, want %v", got, want)
	}
	if saved, err := json.Marshal(m); string(saved) != sound {
		t.Errorf("saved again as %s, error %v", saved, err)
	}
}

func TestDecodeRefusesDamage(t *testing.T) {
	tooDeep := `"columns":[` + strings.Repeat("0,-1,", MaxDepth+1) + `-1],"cuts":[` + strings.Repeat("3,", MaxDepth) + `3],` +
		`"values":[` + strings.Repeat("1,", MaxDepth+1) + `1],"rows":[` + strings.Repeat("1,", MaxDepth+1) + `1]`
	for name, change := range map[string][2]string{
		"a column too few":        {`,{"levels":"AQID"}`, ``},
		"edges out of order":      {`1.5,2.5`, `2.5,1.5`},
		"too many edges":          {`1.5,`, strings.Repeat("1,", 254)},
		"edges for a category":    {`"levels":"AQID"`, `"edges":[1]`},
		"a level too few":         {`AQID`, `AQI=`},
		"no trees":                {`"trees"`, `"bushes"`},
		"a booster's base":        {`"trees"`, `"base":1,"trees"`},
		"an unknown column":       {`[0,-1,1,`, `[0,-1,2,`},
		"a negative column":       {`[0,-1,1,`, `[-2,-1,1,`},
		"a missing child":         {`1,-1,-1]`, `1,-1]`},
		"a node left over":        {`1,-1,-1]`, `1,-1,-1,-1]`},
		"a missing cut":           {`[3,-1]`, `[3]`},
		"an unknown set":          {`[3,-1]`, `[3,-2]`},
		"a bin past the last":     {`[3,-1]`, `[512,-1]`},
		"a missing value":         {`0.5,1]`, `0.5]`},
		"a score above 1":         {`0.5,1]`, `0.5,2]`},
		"an empty leaf":           {`[4,5,6]`, `[4,0,6]`},
		"more rows than fit":      {`[4,5,6]`, `[4,2147483640,6]`},
		"a tree that is too deep": {soundTree, tooDeep},
	} {
		if _, err := Decode([]byte(strings.Replace(sound, change[0], change[1], 1)), soundLevels, false); err == nil {
			t.Errorf("%s was accepted", name)
		}
	}
}

func FuzzDecode(f *testing.F) {
	f.Add([]byte(sound), false)
	f.Add([]byte(sound), true)
	x := randomRows(rand.New(rand.NewPCG(1, 0)), 10, len(soundLevels))
	f.Fuzz(func(t *testing.T, data []byte, boosted bool) {
		m, err := Decode(data, soundLevels, boosted)
		if err != nil {
			return
		}
		explanation := m.Explain(x)
		for row, score := range m.Score(x) {
			if !(score >= 0 && score <= 1) || slices.ContainsFunc(explanation.Values[row], math.IsNaN) {
				t.Fatalf("score %v, contributions %v", score, explanation.Values[row])
			}
		}
	})
}
