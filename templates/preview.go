package templates

import _ "embed"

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
