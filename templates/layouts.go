// Package templates holds the text that Assay carries inside its binary: report
// layouts, the style sheet, starter studies and the sources of the harnesses.
//
// The package is Assay's own; its API may change in any release.
package templates

import "embed"

// The layouts of a report and of a folder's index.
var (
	// ReportHTML is an html/template. It defines the parts that other layouts may use.
	//go:embed report/report.html
	ReportHTML string

	// ReportMarkdown is a text/template.
	//go:embed report/report.md.tmpl
	ReportMarkdown string

	// IndexHTML is an html/template that uses the parts of ReportHTML.
	//go:embed report/index.html
	IndexHTML string

	// IndexMarkdown is a text/template.
	//go:embed report/index.md.tmpl
	IndexMarkdown string

	// ReportCSS styles both HTML pages.
	//go:embed report/report.css
	ReportCSS string
)

// The layouts of a decision record, each a text/template.
var (
	// RecordParts defines what the other three, and users' own, may call.
	//go:embed adr/parts.md.tmpl
	RecordParts string

	// RecordMADR is a record in the form of MADR 4.
	//go:embed adr/madr.md.tmpl
	RecordMADR string

	// RecordNygard is a record in the form that adr-tools reads.
	//go:embed adr/nygard.md.tmpl
	RecordNygard string

	// RecordEvidence is the section attached to a record written by hand.
	//go:embed adr/evidence.md.tmpl
	RecordEvidence string
)

// What "assay serve" adds to a report.
var (
	// PreviewBar is the HTML of the bar that shows progress and errors.
	//go:embed preview/bar.html
	PreviewBar string

	// PreviewScript keeps the page up to date.
	//go:embed preview/preview.js
	PreviewScript string

	// PreviewBlank is the layout of a page whose study has no report yet.
	//go:embed preview/blank.html
	PreviewBlank string
)

// Starters holds the studies that "assay new" writes, as starters/NAME.md.
// Each runs as it is.
//
//go:embed starters/*.md
var Starters embed.FS
