// Package exhibit describes what a stage shows: tables, charts, text and a
// verdict. Every string is plain text, whatever characters it holds, unless
// its field says otherwise.
//
// The package is Assay's own; its API may change in any release.
package exhibit

// An Exhibit is one thing to show. Exactly one of its pointers is set.
type Exhibit struct {
	// Name tells a stage's exhibits apart, as in {{ @benchmark.scaling }}.
	Name string
	// Caption describes a table or chart, which is then numbered, or heads a text.
	Caption string
	// Folded marks detail that the HTML report keeps closed until asked.
	Folded bool
	// Why marks a chart that shows why the decision fell as it did. Of those in the
	// deciding stage and the ones it rests on, the nearest follows the first screen.
	Why bool
	// Main marks a stage's main chart, which stays open where a decision folds the other detail.
	Main bool
	// Anchor is the name by which a Link finds the exhibit. Any text will do.
	Anchor string
	// Links are those in the texts of its stage, wherever the report shows them.
	Links Links

	Table   *Table
	Chart   *Chart
	Picture *Picture
	Text    *Text
	Verdict *Verdict
}

// A Tone says whether something is good news. It never stands alone: the
// words say the same.
type Tone string

// The tones.
const (
	Plain   Tone = ""
	Good    Tone = "good"
	Warning Tone = "warning"
	Bad     Tone = "bad"
	Muted   Tone = "muted"
)

// A Table has one cell per column in each row.
type Table struct {
	Columns []Column
	Rows    [][]Cell
	Note    string // shown below it
}

// A Column heads a table's cells.
type Column struct {
	Title   string
	Numeric bool // aligned right and not wrapped
}

// A Cell is one value of a table.
type Cell struct {
	Text string
	Tone Tone
	// Named says that Text is a candidate's name, to be shown with its marker.
	Named bool
	// Below is a smaller second line: an interval, a role, a case.
	Below string
	// Anchor is a name by which a Link finds the cell's row.
	Anchor string
	// Link and BelowLink are the anchors that Text and Below lead to. See Link.To.
	Link, BelowLink string
}

// A Style says how a Text is set.
type Style string

// The styles.
const (
	Paragraph Style = ""
	Note      Style = "note"     // set apart, in the text's tone
	List      Style = "list"     // one item a line
	Verbatim  Style = "verbatim" // fixed width, line ends kept
	Diff      Style = "diff"     // verbatim, with - and + lines marked
	Markdown  Style = "markdown" // rendered like the study's prose
)

// A Text is a paragraph, a note or a program's output.
type Text struct {
	Style Style
	Tone  Tone
	Body  string
}

// A Verdict is a decision as the first screen of a report gives it.
type Verdict struct {
	Winner       string // "" when there is none
	Label        string // a few words on how firm it is: "Decisive", "Tie"
	Tone         Tone
	Sentence     string // the decision, with its ratio and interval
	Requirements []Requirement

	Objective string // a sentence on what decides
	// Options has a row for each candidate and a column for each criterion. It has
	// the Requirements in it, so a page that shows it need not list those. It may be nil.
	Options *Table
	Notes   []VerdictNote // how sure it is, its price, what would change it
}

// A VerdictNote is a sentence or two under a label.
type VerdictNote struct{ Label, Text string }

// A Requirement is one condition of the decision.
type Requirement struct {
	Text    string // as the author wrote it
	Met     bool
	InDoubt bool   // it is neither shown to be met nor to be missed
	Detail  string // the worst figure and its case
}
