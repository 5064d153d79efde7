package audit

import (
	"encoding/base64"
	"regexp"
	"strings"
	"testing"

	"github.com/assay/assay/cmd/assay/internal/report"
)

func TestTheDownloadThatThePageOffers(t *testing.T) {
	page, evidence := redraw(t, report.Version)
	link := regexp.MustCompile(`data-assay-evidence href="data:application/gzip;base64,([^"]*)"`).FindSubmatch(page)
	packed := must(base64.StdEncoding.DecodeString(string(link[1])))
	if d := differences(t, packed); d != "" {
		t.Error(d)
	}
	if _, err := examine(t.Context(), packed[:len(packed)/2], "", alone); err == nil || !strings.Contains(err.Error(), "damaged") {
		t.Errorf("half of it gives %v", err)
	}
	if _, err := unpack(packed, int64(len(evidence))/2); err == nil || !strings.Contains(err.Error(), "exceeds the limit") {
		t.Errorf("twice the limit gives %v", err)
	}
}
