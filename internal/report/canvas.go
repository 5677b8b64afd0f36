package report

import (
	"html/template"
	"image/color"
	"math"
	"strings"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgsvg"
)

// chartWidth is a phone's width in pixels, so that the letters are legible there.
const chartWidth = 360

var (
	blue   = color.RGBA{R: 0x1f, G: 0x5f, B: 0xa8, A: 0xff}
	orange = color.RGBA{R: 0xb8, G: 0x4a, B: 0x00, A: 0xff}
	ink    = color.RGBA{R: 0x1c, G: 0x24, B: 0x30, A: 0xff}
	grey   = color.RGBA{R: 0x5b, G: 0x66, B: 0x75, A: 0xff}
	faint  = color.RGBA{R: 0xe3, G: 0xe7, B: 0xec, A: 0xff}

	// sans only measures the text. The page embeds no font.
	sans   = font.Font{Typeface: "Liberation", Variant: "Sans", Size: 10.5}
	dashes = []vg.Length{4, 3}
)

// drawing is a chart for the template "chart".
type drawing struct {
	Width, Height int
	Description   string
	Shapes        template.HTML
}

// canvas is a plot in the report's style. It keeps the first error of what is drawn on it.
type canvas struct {
	*plot.Plot
	margin vg.Length // on the left
	err    error
}

func newCanvas(xLabel, yLabel string) *canvas {
	p := plot.New()
	p.BackgroundColor = nil
	p.X.Label.Text, p.Y.Label.Text = xLabel, yLabel
	for _, axis := range []*plot.Axis{&p.X, &p.Y} {
		axis.Label.TextStyle.Font, axis.Label.TextStyle.Color, axis.Label.Padding = sans, grey, 4
		axis.Tick.Label.Font, axis.Tick.Label.Color = sans, grey
		axis.Color, axis.Tick.Color, axis.Tick.Length, axis.Padding = grey, grey, 4, 0
		axis.Tick.Marker = percentTicks
	}
	p.Legend.TextStyle.Font, p.Legend.TextStyle.Color, p.Legend.Padding = sans, ink, 2
	p.Legend.XOffs, p.Legend.YOffs = -6, 6
	return &canvas{Plot: p, margin: 2}
}

// ticks labels up to six round values.
func ticks(least float64, label func(float64) string) plot.Ticker {
	return plot.TickerFunc(func(_, high float64) (marks []plot.Tick) {
		step := least
		for i := 0; high/step > 5.5; i++ {
			step *= []float64{2, 2.5, 2}[i%3]
		}
		for i := 0.0; i*step <= high*(1+1e-9); i++ {
			marks = append(marks, plot.Tick{Value: min(high, i*step), Label: label(i * step)})
		}
		return marks
	})
}

var (
	percentTicks = ticks(0.01, percent)
	countTicks   = ticks(1, func(n float64) string { return count(int(math.Round(n))) })
)

func (c *canvas) add(p plot.Plotter, err error) {
	if err == nil {
		c.Add(p)
	} else if c.err == nil {
		c.err = err
	}
}

func (c *canvas) grid() {
	c.Add(&plotter.Grid{Vertical: draw.LineStyle{Color: faint, Width: 0.6}, Horizontal: draw.LineStyle{Color: faint, Width: 0.6}})
}

// line joins points. With a name, it is in the legend.
func (c *canvas) line(name string, style draw.LineStyle, points ...plotter.XY) {
	line, err := plotter.NewLine(plotter.XYs(points))
	if err == nil {
		line.LineStyle = style
		if name != "" {
			c.Legend.Add(name, line)
		}
	}
	c.add(line, err)
}

func (c *canvas) dot(name string, shade color.Color, radius vg.Length, at plotter.XY) {
	dot, err := plotter.NewScatter(plotter.XYs{at})
	if err == nil {
		dot.GlyphStyle = draw.GlyphStyle{Color: shade, Radius: radius, Shape: draw.CircleGlyph{}}
		if name != "" {
			c.Legend.Add(name, dot)
		}
	}
	c.add(dot, err)
}

// label writes words above a point, starting or ending there.
func (c *canvas) label(words string, at plotter.XY, align text.XAlignment) {
	labels, err := plotter.NewLabels(plotter.XYLabels{XYs: plotter.XYs{at}, Labels: []string{words}})
	if err == nil {
		style := &labels.TextStyle[0]
		style.Font, style.Color, style.XAlign, labels.Offset.Y = sans, ink, align, 5
	}
	// Hiding its glyph boxes keeps a long label from squeezing the axes.
	c.add(struct{ plot.Plotter }{labels}, err)
}

// finish draws the chart from the origin up to a corner.
func (c *canvas) finish(corner plotter.XY, height int, description string) (drawing, error) {
	if c.err != nil {
		return drawing{}, c.err
	}
	c.X.Min, c.Y.Min, c.X.Max, c.Y.Max = 0, 0, corner.X, corner.Y
	svg := vgsvg.New(chartWidth, vg.Length(height))
	c.Draw(draw.Crop(draw.New(svg), c.margin, -2, 2, -2))
	var document strings.Builder
	_, err := svg.WriteTo(&document)
	// The template writes the svg element itself. vgsvg has escaped the text inside it.
	_, shapes, _ := strings.Cut(strings.TrimSuffix(document.String(), "</svg>\n"), "<g ")
	return drawing{chartWidth, height, description, template.HTML("<g " + shapes)}, err
}
