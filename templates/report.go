// Package templates holds the text that Assay carries inside its binary: report
// layouts, the style sheet, starter studies and the sources of the harnesses.
//
// The package is Assay's own; its API may change in any release.
package templates

import _ "embed"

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
