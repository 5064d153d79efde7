package exhibit

// A Chart is one figure. Exactly one of Panels, Rows and Ranks is set. Points
// that an axis cannot show (not finite, or not positive on a log axis) are
// left out when it is drawn.
type Chart struct {
	Alt  string // what the chart shows, for a reader who cannot see it
	X, Y Axis

	Panels []Panel // plots side by side, with one legend
	Rows   []Row   // labelled rows over the X axis
	Rules  []Rule  // reference lines across Rows
	Ranks  *Ranks  // a critical-difference diagram

	RuledOut []string // the names that are drawn faint, and labelled so

	// Lone says that the panels show one series, which the axes name: it needs no legend, and no style of its own.
	Lone bool
}

// A Unit says how an axis writes its ticks.
type Unit string

// The units.
const (
	Number      Unit = ""
	Nanoseconds Unit = "ns"
	Bytes       Unit = "bytes"
	Share       Unit = "share"  // 0.5 reads 50%
	Ratio       Unit = "ratio"  // 2 reads 2×
	Factor      Unit = "factor" // a ratio as its larger figure over its smaller: 2 and 0.5 both read 2×
	Tail        Unit = "tail"   // one in so many is slower: 100 reads p99

	Date      Unit = "date"        // seconds since 1970, in UTC
	TimeOfDay Unit = "time of day" // seconds since midnight
)

// An Axis is one direction of a chart.
type Axis struct {
	Label string
	Unit  Unit
	Log   bool
	Zero  bool // a linear axis that includes zero; bars always do
	Free  bool // each panel has a range of its own
}

// A Panel is one plot of series.
type Panel struct {
	Title  string
	Series []Series
	Rules  []Rule
}

// A Mark says how a series is drawn.
type Mark string

// The marks.
const (
	LinePoints Mark = ""       // a line with a marker at each point
	Line       Mark = "line"   // a line with a few markers, for many points
	Steps      Mark = "steps"  // like Line, holding each value until the next
	Points     Mark = "points" // markers alone
	Guide      Mark = "guide"  // a thin grey dashed line that is no candidate
	Bins       Mark = "bins"   // a histogram: a bar over the Span of each point
)

// A Series keeps one colour and marker in every chart, found by its Name.
type Series struct {
	Name   string
	Mark   Mark
	Points []Point
}

// A Point is one value, perhaps with a band around Y.
type Point struct {
	X, Y float64
	Band *Range
	Span *Range // of X, for the mark Bins
}

// A Range is an interval. An infinite end is drawn as open.
type Range struct{ Low, High float64 }

// A Rule is a reference line at a value of X, or of Y if Horizontal.
type Rule struct {
	At         float64
	Horizontal bool
	Band       *Range // shaded around the line
	Label      string
}

// A Row is a marker with its interval, a bar or a box.
type Row struct {
	Group string // rows that follow each other with one Group share a heading
	Label string
	Name  string // the series whose colour and marker it takes; "" is grey
	Value float64
	// Reading, if set, stands for Value at the end of the row.
	Reading string

	Interval *Range // whiskers
	Box      *Range // the quartiles; Value is then the median
	Bar      bool   // filled from zero to Value
	Hollow   bool   // an open marker, for a result that is not settled
	Parts    []Part // of a bar, which are stacked; Value is then their sum
}

// A Part is what one series adds to a stacked bar.
type Part struct {
	Name  string
	Value float64
}

// Ranks is a critical-difference diagram.
type Ranks struct {
	Names []string  // best first
	Means []float64 // mean rank of each name
	Bars  [][2]int  // first and last index of each run that no test separates
	Pairs [][2]int  // the indices of any other two that no test separates
}
