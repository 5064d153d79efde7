package render_test

import (
	"cmp"
	"encoding/base64"
	"encoding/xml"
	"image/png"
	"maps"
	"math"
	"os/exec"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/assay/assay/render/exhibit"
)

// A picture is a parsed standalone figure.
type picture struct {
	Title string
	Texts []string
	Paths []element
}

// An element is one of SVG, with the attributes that it inherits.
type element struct {
	XMLName  xml.Name
	Fill     string    `xml:"fill,attr"`
	Stroke   string    `xml:"stroke,attr"`
	Opacity  string    `xml:"opacity,attr"`
	D        string    `xml:"d,attr"`
	Title    string    `xml:"title"`
	Text     string    `xml:",chardata"`
	Children []element `xml:",any"`
}

func (p *picture) gather(parent element) {
	for _, e := range parent.Children {
		e.Fill, e.Stroke, e.Opacity = cmp.Or(e.Fill, parent.Fill), cmp.Or(e.Stroke, parent.Stroke), cmp.Or(e.Opacity, parent.Opacity)
		switch e.XMLName.Local {
		case "text":
			p.Texts = append(p.Texts, e.Text)
		case "path":
			p.Paths = append(p.Paths, e)
		}
		p.gather(e)
	}
}

// titled returns the shapes that have a title, by that title.
func (p picture) titled() map[string]element {
	all := map[string]element{}
	for _, e := range p.Paths {
		if e.Title != "" {
			all[e.Title] = e
		}
	}
	return all
}

func parseSVG(t *testing.T, svg []byte) (p picture) {
	t.Helper()
	var root element
	if err := xml.Unmarshal(svg, &root); err != nil {
		t.Fatalf("%v in\n%s", err, svg)
	}
	p.Title = root.Title
	p.gather(root)
	return p
}

func drawn(t *testing.T, c exhibit.Chart) picture {
	t.Helper()
	return parseSVG(t, prepare(t, showing(t, exhibit.Exhibit{Chart: &c})).Figures()[0].SVG)
}

func line(y exhibit.Axis, values ...float64) exhibit.Chart {
	var s exhibit.Series
	for i, v := range values {
		s.Points = append(s.Points, exhibit.Point{X: float64(i), Y: v})
	}
	return exhibit.Chart{Y: y, Panels: []exhibit.Panel{{Series: []exhibit.Series{s}}}}
}

func TestAnyDataGivesAValidChart(t *testing.T) {
	wild := regexp.MustCompile(`\d{5}|NaN|Inf`)
	figures := append(prepare(t, showing(t, degenerateCharts()...)).Figures(), prepare(t, decisionPage(t, longNames)).Figures()...)
	for _, f := range figures {
		p := parseSVG(t, f.SVG)
		if p.Title == "" || len(p.Texts) == 0 {
			t.Errorf("%s: no text alternative or no text", f.Caption)
		}
		for _, path := range p.Paths {
			if wild.MatchString(path.D) {
				t.Errorf("%s: a path leaves the picture: %s", f.Caption, path.D)
			}
		}
		lacks(t, string(f.SVG), "<?xml", " id=", "font-face")
	}
}

func TestTicks(t *testing.T) {
	for _, c := range []struct {
		axis      exhibit.Axis
		low, high float64
		want      []string
	}{
		{exhibit.Axis{Log: true}, 1e-7, 1e-3, []string{"1e-7", "1e-5", "1e-3"}},
		{exhibit.Axis{Log: true}, 2.1, 2.9, []string{"2.2", "2.4", "2.8"}},
		{exhibit.Axis{Log: true, Unit: exhibit.Nanoseconds}, 80, 2e9, []string{"100 ns", "1 µs", "10 ms", "1 s"}},
		{exhibit.Axis{Log: true, Unit: exhibit.Bytes}, 1 << 18, 1 << 23, []string{"512KB", "1MB", "8MB"}},
		{exhibit.Axis{Log: true, Unit: exhibit.Factor}, 0.22, 1.1, []string{"3×", "2×", "1×"}},
		{exhibit.Axis{Log: true, Unit: exhibit.Ratio}, 0.4, 6, []string{"0.5×", "1×", "5×"}},
		{exhibit.Axis{Unit: exhibit.Share}, 0.1, 0.7, []string{"30%", "70%"}},
		{exhibit.Axis{Unit: exhibit.Bytes, Zero: true}, 50 << 20, 60 << 20, []string{"0", "20MB", "60MB"}},
		{exhibit.Axis{}, 0.1, 0.7, []string{"0.3", "0.6"}},
	} {
		got := drawn(t, line(c.axis, c.low, c.high)).Texts
		for _, want := range c.want {
			if !slices.Contains(got, want) {
				t.Errorf("%+v from %v to %v: no tick %q in %q", c.axis, c.low, c.high, want, got)
			}
		}
	}
}

func TestWhatIsLeftOutIsSaid(t *testing.T) {
	zero := line(exhibit.Axis{Log: true}, 0, 1, 2)
	p := showing(t, exhibit.Exhibit{Chart: &zero}, exhibit.Exhibit{Chart: &exhibit.Chart{Rows: make([]exhibit.Row, 100_000)}})
	md, _ := markdownOf(t, p, "figures")
	for _, got := range []string{htmlOf(t, p), md} {
		contains(t, got, "Values of zero or less are left out", "The first 300 of 100,000 rows are drawn.")
	}
}

func TestASharedLabelIsSaidOnce(t *testing.T) {
	got := drawn(t, exhibit.Chart{X: exhibit.Axis{Label: "Ratio"}, Rows: []exhibit.Row{{Group: "small", Label: "b ÷ a"}, {Group: "large", Label: "b ÷ a"}}}).Texts
	if !slices.Contains(got, "Ratio: b ÷ a") || !slices.Contains(got, "large") || slices.Contains(got, "b ÷ a") {
		t.Errorf("got %q", got)
	}
}

func TestBarsStartAtZero(t *testing.T) {
	var lengths []float64
	for _, path := range drawn(t, exhibit.Chart{Rows: []exhibit.Row{{Value: 100e6, Bar: true}, {Value: 101e6, Bar: true}}}).Paths {
		if path.Opacity != "" {
			length, _ := strconv.ParseFloat(regexp.MustCompile(`h([\d.]+)`).FindStringSubmatch(path.D)[1], 64)
			lengths = append(lengths, length)
		}
	}
	if len(lengths) != 2 || lengths[1]/lengths[0] < 1.009 || lengths[1]/lengths[0] > 1.011 {
		t.Errorf("bars for 100 and 101 have lengths %v", lengths)
	}
}

func TestAWhiskerEndsInACapOrAnArrow(t *testing.T) {
	inf := math.Inf(1)
	for _, c := range []struct {
		log          bool
		low, high    float64
		caps, arrows int
	}{
		{false, 1, 3, 2, 0}, {true, 1e-30, 3, 2, 0}, {false, 1, inf, 1, 1}, {true, 0, 3, 1, 1}, {false, -inf, inf, 0, 2},
	} {
		row := exhibit.Row{Name: "a", Value: 2, Interval: &exhibit.Range{Low: c.low, High: c.high}}
		paths := drawn(t, exhibit.Chart{X: exhibit.Axis{Log: c.log}, Rows: []exhibit.Row{row}}).Paths
		d := paths[len(paths)-2].D
		if strings.Count(d, "h") != 1 || strings.Count(d, "v") != c.caps || strings.Count(d, "l") != 2*c.arrows {
			t.Errorf("%+v is drawn as %s", c, d)
		}
	}
}

func TestALabelTakesNoRoomFromALogAxis(t *testing.T) {
	length := func(label string) string {
		c := line(exhibit.Axis{}, 1, 2, 3, 4)
		c.X = exhibit.Axis{Label: label, Log: true}
		c.Panels[0].Series[0].Points[3].X = 3e6
		return regexp.MustCompile(`h[\d.]+`).FindString(drawn(t, c).Paths[0].D)
	}
	if short, long := length("n"), length(strings.Repeat("a long label ", 7)); short == "" || short != long {
		t.Errorf("the grid is %q under a short label and %q under a long one", short, long)
	}
}

func TestANameKeepsItsStyle(t *testing.T) {
	var exhibits []exhibit.Exhibit
	for _, name := range longNames {
		asLine := line(exhibit.Axis{}, 1, 2)
		asLine.Panels[0].Series[0].Name = name
		exhibits = append(exhibits, exhibit.Exhibit{Chart: &asLine}, exhibit.Exhibit{Chart: &exhibit.Chart{Rows: []exhibit.Row{{Name: name, Value: 1}}}})
	}
	p := showing(t, exhibits...)
	p.Names = []string{longNames[11]}
	figures := prepare(t, p).Figures()
	marker := func(i int) (colour, shape string) {
		paths := parseSVG(t, figures[i].SVG).Paths
		last := paths[len(paths)-1]
		return last.Fill, regexp.MustCompile(`[^a-y]`).ReplaceAllString(strings.Split(last.D, "z")[0], "") + strconv.Itoa(strings.Count(strings.Split(last.D, "z")[0], "-"))
	}
	colours := map[string]bool{}
	for i := 0; i < len(figures); i += 2 {
		colour, shape := marker(i)
		if c, s := marker(i + 1); c != colour || s != shape {
			t.Errorf("%q is %s %s in one chart and %s %s in another", longNames[i/2], colour, shape, c, s)
		}
		colours[colour] = true
	}
	outlines := map[string]bool{}
	for _, outline := range regexp.MustCompile(`clip-path:path\(.*?\)`).FindAllString(htmlOf(t, p), -1) {
		outlines[outline] = true
	}
	if first, _ := marker(22); len(colours) != 12 || len(outlines) != 12 || first != "#1668b8" {
		t.Errorf("twelve names have %d colours and %d markers, and the study's first is %s", len(colours), len(outlines), first)
	}
}

func TestAPointsValueCanBeRead(t *testing.T) {
	const name = `</title><b a="1">&`
	lines := exhibit.Chart{Y: exhibit.Axis{Unit: exhibit.Nanoseconds}, Panels: []exhibit.Panel{{Series: []exhibit.Series{
		{Name: name, Points: []exhibit.Point{{X: 1024, Y: 2000, Band: &exhibit.Range{Low: 1000, High: 3000}}, {X: 65536, Y: 5e6}}},
	}}}}
	rows := exhibit.Chart{Rows: []exhibit.Row{
		{Name: "bar", Value: 3, Bar: true}, {Name: "open", Value: 2, Hollow: true, Interval: &exhibit.Range{Low: 1, High: math.Inf(1)}},
		{Name: "box", Value: 5, Box: &exhibit.Range{Low: 4, High: 6}},
	}}
	got := slices.Concat(slices.Sorted(maps.Keys(drawn(t, lines).titled())), slices.Sorted(maps.Keys(drawn(t, rows).titled())))
	want := []string{name + " at 1,024: 2 µs (1 µs to 3 µs)", name + " at 65,536: 5 ms", "bar: 3", "box: 5 (4 to 6)", "open: 2 (1 to ∞)"}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestMarkersDoNotHideEachOther(t *testing.T) {
	start := regexp.MustCompile(`^M([\d.]+) ([\d.]+)`)
	// Where each marker's outline starts, when all share their points or each is alone there.
	starts := func(mark exhibit.Mark, only string) map[string][2]float64 {
		c := exhibit.Chart{Panels: []exhibit.Panel{{}}}
		for _, name := range []string{"a", "b", "c", "d", "e"} {
			s := exhibit.Series{Name: name, Mark: mark}
			if only == "" || only == name {
				s.Points = []exhibit.Point{{X: 1, Y: 1}, {X: 2, Y: 2}, {X: 3, Y: 3}}
			}
			c.Panels[0].Series = append(c.Panels[0].Series, s)
		}
		all := map[string][2]float64{}
		for title, e := range drawn(t, c).titled() {
			at := start.FindStringSubmatch(e.D)
			x, _ := strconv.ParseFloat(at[1], 64)
			y, _ := strconv.ParseFloat(at[2], 64)
			all[title] = [2]float64{x, y}
		}
		return all
	}
	for _, mark := range []exhibit.Mark{exhibit.LinePoints, exhibit.Points} {
		together, moves := starts(mark, ""), map[string][]float64{}
		for _, name := range []string{"a", "b", "c", "d", "e"} {
			for title, alone := range starts(mark, name) {
				if together[title][1] != alone[1] {
					t.Errorf("%s changed its height", title)
				}
				moves[title[1:]] = append(moves[title[1:]], together[title][0]-alone[0])
			}
		}
		if len(moves) != 3 {
			t.Fatalf("got %v", moves)
		}
		for point, by := range moves {
			slices.Sort(by)
			for i := 1; i < len(by); i++ {
				if by[i]-by[i-1] < 7 {
					t.Errorf("the markers%s are moved by %v", point, by)
				}
			}
		}
	}
}

func TestRuledOutLooksSo(t *testing.T) {
	points := []exhibit.Point{{X: 1, Y: 1}}
	for _, c := range []exhibit.Chart{
		{Panels: []exhibit.Panel{{Series: []exhibit.Series{{Name: "out", Points: points}, {Name: "in", Points: points}}}}},
		{Rows: []exhibit.Row{{Name: "out", Label: "out", Value: 1}, {Name: "in", Label: "in", Value: 1}}},
		{Ranks: &exhibit.Ranks{Names: []string{"out", "in"}, Means: []float64{1, 2}}},
	} {
		c.RuledOut = []string{"out"}
		p := drawn(t, c)
		if !slices.Contains(p.Texts, "out (ruled out)") || !slices.Contains(p.Texts, "in") || len(p.titled()) != 2 {
			t.Errorf("got %q and %d markers", p.Texts, len(p.titled()))
		}
		for title, e := range p.titled() {
			if faint := e.Opacity != ""; faint != strings.HasPrefix(title, "out") {
				t.Errorf("%s has opacity %q", title, e.Opacity)
			}
		}
	}
}

func TestLongSeriesAreThinned(t *testing.T) {
	values := make([]float64, 200_000)
	values[77_777] = 1
	c := line(exhibit.Axis{}, values...)
	spike := regexp.MustCompile(`-2\d\d`)
	paths := slices.DeleteFunc(drawn(t, c).Paths, func(e element) bool { return e.Title != "" })
	if d := paths[len(paths)-1].D; len(d) > 4000 || !spike.MatchString(d) {
		t.Errorf("the line lost its spike, or is long at %d bytes: %.200s", len(d), d)
	}
	for i := range values {
		c.Panels[0].Series[0].Points[i].Y = float64(i * i % 9973)
	}
	c.Panels[0].Series[0].Mark = exhibit.Points
	if n := len(drawn(t, c).titled()); n < 300 || n > 1500 {
		t.Errorf("a scatter keeps %d markers", n)
	}
}

func TestEmbeddedFiguresPassGoldmark(t *testing.T) {
	c := &exhibit.Chart{Alt: "Two [bars]", Rows: []exhibit.Row{{Label: "快速", Name: "a", Value: 1, Bar: true}, {Label: "5 µs × é", Value: 2, Bar: true}}}
	md, files := markdownOf(t, showing(t, exhibit.Exhibit{Chart: c}), "")
	got := viewed(t, md)
	contains(t, got, `alt="Two [bars]"`, "<p>[1] 快速</p>")
	_, data, _ := strings.Cut(got, `<img src="data:image/png;base64,`)
	data, _, _ = strings.Cut(data, `"`)
	img, err := png.Decode(base64.NewDecoder(base64.StdEncoding, strings.NewReader(data)))
	if err != nil || len(files) > 0 {
		t.Fatalf("got %v and %d files", err, len(files))
	}
	var blue bool
	for y := range img.Bounds().Dy() {
		r, _, b, _ := img.At(img.Bounds().Dx()/4, y).RGBA()
		blue = blue || b > 2*r
	}
	if !blue {
		t.Error("the first bar is missing from the picture")
	}
}

func TestNoCostlyImports(t *testing.T) {
	deps, err := exec.Command("go", "list", "-deps", ".").Output()
	if err != nil {
		t.Fatal(err)
	}
	contains(t, string(deps), "gonum.org/v1/plot\n")
	lacks(t, string(deps), "chroma/v2/lexers", "chroma/v2/styles")
}
