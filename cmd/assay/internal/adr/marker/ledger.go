package marker

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"net/url"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/assay/assay/cmd/assay/internal/adr/page"
	"github.com/assay/assay/cmd/assay/internal/adr/paths"
	"github.com/assay/assay/doc"
)

// IsFor reports whether a ledger in dir names the study.
func (l Ledger) IsFor(dir string, study *doc.Study) bool {
	return l != nil && paths.Resolved(paths.Follow(dir, l[StudyKey])) == paths.Resolved(study.Path)
}

// WasFor reports whether it names a study that is gone and had this one's title.
func (l Ledger) WasFor(dir string, study *doc.Study) bool {
	return l[TitleKey] == Checksum(study.Title) && paths.IsMissing(paths.Follow(dir, l[StudyKey]))
}

// NewLedger names the evidence's folder, so that no tool takes it for a record.
func NewLedger(record string, study *doc.Study) Ledger {
	name := study.Name
	if name == "study" || name == "README" || name == "index" {
		name = filepath.Base(study.Folder)
	}
	return Ledger{FilesKey: path.Join(EvidenceFolder, "adr-"+record+"-"+page.Slug(name))}
}

// EvidenceFolder holds, beside the records, a folder of reports and charts for each.
const EvidenceFolder = "evidence"

// Turn counts the records that were filed for the study before this one.
func (l Ledger) Turn() int {
	n, _ := strconv.Atoi(l[TurnKey]) // the first has none
	return n
}

// A Ledger says which study some text came from, and holds the checksums of
// what Assay wrote, by which it tells that from a person's edits.
type Ledger map[string]string

// The keys of a ledger. Paths are relative to the record's folder.
const (
	StudyKey    = "study"
	FilesKey    = "files" // the evidence's folder
	DateKey     = "filed" // for a study whose evidence has no date
	FormKey     = "form"
	HeadKey     = "head" // taken from a neighbour; in base64
	TemplateKey = "template"
	TitleKey    = "about"  // checksum of the study's title
	WinnerKey   = "winner" // checksum of the winner's name
	SumKey      = "sum"    // checksum of an attached part
	PartPrefix  = "part."
	FieldPrefix = "field."

	// A record that revisits another has these.
	TurnKey       = "turn"
	HeldStatusKey = "held.status" // checksums of what the study said of the earlier one
	HeldDateKey   = "held.date"
)

// Line spells the ledger as a marker of the kind Record or Evidence. Empty values are left out.
func (l Ledger) Line(kind string) string {
	words := []string{kind, StudyKey + "=" + paths.Link(l[StudyKey])}
	for _, key := range slices.Sorted(maps.Keys(l)) {
		if key != StudyKey && l[key] != "" {
			words = append(words, key+"="+paths.Link(l[key]))
		}
	}
	return Line(words...)
}

// Checksum ignores how text is wrapped and spaced, which editors change unasked.
func Checksum(texts ...string) string {
	sum := sha256.Sum256([]byte(strings.Join(strings.Fields(strings.Join(texts, " ")), " ")))
	return fmt.Sprintf("%x", sum[:4])
}

// parseLedger returns nil if the words are no ledger.
func parseLedger(words []string) Ledger {
	l := Ledger{}
	for _, word := range words {
		key, escaped, ok := strings.Cut(word, "=")
		value, err := url.PathUnescape(escaped)
		if !ok || err != nil {
			return nil
		}
		l[key] = strings.TrimPrefix(value, "./")
	}
	// Files are written and removed in that folder, so it must be one of ours.
	if folder, name := filepath.Split(l[FilesKey]); l[StudyKey] == "" || folder != EvidenceFolder+"/" || !strings.HasPrefix(name, "adr-") {
		return nil
	}
	return l
}
