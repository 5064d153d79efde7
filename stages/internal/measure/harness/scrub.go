package harness

import (
	"github.com/assay/assay/templates/protocol"
	"os"
	"regexp"
	"strings"
	"sync"
	"unicode/utf8"
)

// tracedFolders matches all but the last folder of a file in a traceback of the
// Go runtime, such as those of the toolchain and of the module around the study.
var tracedFolders = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?m)^\t(?:~|[A-Za-z]:)?/(?:.*?/)??((?:[^/\n]+/)?(?:[^/\n]+\.(?:go|s)|assay-bind-\d+):\d+)`)
})

// Scrub takes this machine's paths out of text that is bound for a report.
func (k *Kit) Scrub(text string) string {
	home, _ := os.UserHomeDir()
	const slash = string(os.PathSeparator)
	for _, r := range [][2]string{
		{k.work, "$ASSAY_WORK"}, {k.scratch + slash, ""}, {k.job.Cache.Dir, "$ASSAY_CACHE"},
		{k.job.Study.Dir + slash, ""}, {k.job.Study.Dir, "."}, {home + slash, "~" + slash},
	} {
		if len(r[0]) > 2 {
			text = strings.ReplaceAll(text, r[0], r[1])
		}
	}
	if strings.Contains(text, "\t") {
		text = tracedFolders().ReplaceAllString(text, "\t$1")
	}
	return strings.ToValidUTF8(text, "\uFFFD")
}

// ScrubData is like Scrub for data that is text, and leaves other data alone.
func (k *Kit) ScrubData(v protocol.Value) protocol.Value {
	if utf8.Valid(v.Data) {
		v.Data = []byte(k.Scrub(string(v.Data)))
	}
	return v
}
