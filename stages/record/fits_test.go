package record

import (
	"encoding/json"
	"slices"
	"testing"

	"github.com/assay/assay/stages/result"
)

func TestAStoredFitGetsItsModelsAsData(t *testing.T) {
	stored := `{"fits":[{"model":"n"},{"reason":"cannot tell: these sizes do not separate n log n from n^2"}]}`
	once := Migrate(Output{Kind: "scaling", Release: secondRelease, JSON: []byte(stored)})
	var s result.Scaling
	if err := json.Unmarshal(once.JSON, &s); err != nil {
		t.Fatal(err)
	}
	if s.Fits[0].Untold.Kind != "" || !slices.Equal(s.Fits[1].Untold.Texts, []string{"n log n", "n^2"}) {
		t.Errorf("got %s", once.JSON)
	}
	if twice := Migrate(once); string(twice.JSON) != string(once.JSON) {
		t.Errorf("a second migration gives %s", twice.JSON)
	}
}
