package export

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"unicode"

	"github.com/assay/assay/exec"
	"github.com/assay/assay/stages"
	"github.com/assay/assay/stages/result"
	"github.com/assay/assay/stages/say"
)

// profiles returns each side's profile, named after its candidate and, if there are several cases, after its case.
func profiles(r *exec.Result) (files []File, err error) {
	out, err := exec.Decode[result.Explanations](r)
	if err != nil {
		return nil, err
	}
	taken := map[string]bool{}
	for _, e := range out.All() {
		for i, profile := range []*result.Stacks{e.AProfile, e.BProfile} {
			if profile == nil {
				continue
			}
			name := []string{e.A, e.B}[i]
			if out.Others != nil {
				name += " " + e.Label()
			}
			data, err := stages.Pprof(profile)
			if err != nil {
				return nil, err
			}
			files = append(files, File{Name: freeName(name, taken) + ".pprof", Data: data})
		}
	}
	if files == nil {
		return nil, errors.New(say.Explanation(out.Explanation))
	}
	return files, nil
}

// freeName makes a file's name of any text, and takes it. Some file systems ignore letter case.
func freeName(text string, taken map[string]bool) string {
	const longest = 48 // letters, of up to four bytes
	words := strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '_' })
	stem := cmp.Or(fmt.Sprintf("%.*s", longest, strings.Join(words, "-")), "candidate")
	name := stem
	for n := 2; taken[strings.ToLower(name)]; n++ {
		name = fmt.Sprint(stem, "-", n)
	}
	taken[strings.ToLower(name)] = true
	return name
}
