package seen

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/assay/assay/doc"
)

func TestOnlyASecretThatIsUsedIsHashed(t *testing.T) {
	study := &doc.Study{Dir: t.TempDir()}
	library := filepath.Join(t.TempDir(), "client.so")
	if err := os.WriteFile(library, []byte("\x7fELF\x00USED_PASSWORD\x00"), 0o600); err != nil {
		t.Fatal(err)
	}
	listWith := func(password string) *List {
		t.Setenv("USED_PASSWORD", password)
		t.Setenv("OTHER_PASSWORD", password)
		v := NewView(study, nil)
		l := &List{Files: map[string]State{v.name(library): v.state(library)}}
		v.SetVariables(l)
		return l
	}
	was, now := listWith("madeup"), listWith("another")
	if was.Others["OTHER_PASSWORD"] != now.Others["OTHER_PASSWORD"] {
		t.Error("the list tells of a secret that nothing names")
	}
	if got := NewView(study, nil).Changes(was, nil); !slices.Equal(got, []string{"$USED_PASSWORD changed"}) {
		t.Error(got)
	}
}
