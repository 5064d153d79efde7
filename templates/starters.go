package templates

import "embed"

// Starters holds the studies that "assay new" writes, as starters/NAME.md.
// Each runs as it is.
//
//go:embed starters/*.md
var Starters embed.FS
