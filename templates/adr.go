package templates

import _ "embed"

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
