package main

import (
	"encoding/json"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strings"

	"github.com/assay/assay/stages/result"
)

var (
	editKinds = flag.String("edit-kinds", "", "the kinds of edit of the untouched section, such as body,init (default all)")
	editRaces = flag.Int("edit-races", 0, "races for each kind of edit (default: as many as make 200 edits in all)")
)

// An editKind is a way to change the work of one benchmark. In its texts, ID stands
// for the benchmark's number and STEPS for the figure that an edit raises.
type editKind struct {
	name string
	// An edit of some kinds touches its whole package, and would hide any other in the same race.
	races, editsEach int
	code             string // declares workID(i int) int
	file, text       string // a further file
}

var kindsOfEdit = []editKind{
	{name: "body", races: 5, editsEach: 6, code: "//go:noinline\nfunc workID(i int) int { return spin(i, STEPS) }"},
	{name: "late", races: 3, editsEach: 6, code: "//go:noinline\nfunc workID(i int) int {\nif i%5000 == 4999 { return rareID(i) }\nreturn i }\n" +
		"//go:noinline\nfunc rareID(i int) int { return spin(i, 1000*STEPS) }"},
	{name: "method", races: 3, editsEach: 6, code: "type doerID struct{}\nfunc (doerID) Do(i int) int { return spin(i, STEPS) }\n" +
		"var anyID interface{ Do(int) int } = doerID{}\nfunc workID(i int) int { return anyID.Do(i) }"},
	{name: "import", races: 3, editsEach: 6, code: "func workID(i int) int { return spin(i, dep.StepsID()) }",
		file: "dep/stepsID.go", text: "package dep\nfunc StepsID() int { return STEPS }\n"},
	{name: "constant", races: 5, editsEach: 6, code: "const stepsID = STEPS\nfunc workID(i int) int { return spin(i, stepsID) }"},
	{name: "table", races: 5, editsEach: 6, code: "var tableID = []int{3, STEPS}\nfunc workID(i int) int { return spin(i, tableID[i%2]) }"},
	{name: "type", races: 5, editsEach: 6, code: "type blockID [STEPS]int\nfunc workID(i int) int { return spin(i, len(blockID{})) }"},
	{name: "init", races: 6, editsEach: 1, code: "var stepsID int\nfunc init() { stepsID = STEPS }\nfunc workID(i int) int { return spin(i, stepsID) }"},
	{name: "embedded", races: 5, editsEach: 1, code: "//go:embed stepsID.txt\nvar textID string\nfunc workID(i int) int { return spin(i, number(textID)) }",
		file: "stepsID.txt", text: "STEPS"},
	{name: "assembly", races: 5, editsEach: 1, code: "var stepsID int64\nfunc workID(i int) int { return spin(i, int(stepsID)) }",
		file: "stepsID.s", text: "#include \"textflag.h\"\nDATA ·stepsID(SB)/8, $STEPS\nGLOBL ·stepsID(SB), NOPTR, $8\n"},
	{name: "testdata", races: 5, editsEach: 1, code: "func workID(i int) int { return spin(i, read(\"testdata/steps\", ID)) }", file: "testdata/stepsID", text: "STEPS"},
	{name: "file", races: 5, editsEach: 1, code: "func workID(i int) int { return spin(i, read(\"data/steps\", ID)) }", file: "data/stepsID", text: "STEPS"},
}

const editedHead = `package edits

import (
	_ "embed"
	"os"
	"strconv"

	"edits/dep"
)

var _ = dep.Present

//go:noinline
func spin(x, steps int) int {
	for i := range steps {
		x = x*31 + i
	}
	return x
}

func number(text string) int {
	n, _ := strconv.Atoi(text)
	return n
}

func read(stem string, id int) int {
	text, _ := os.ReadFile(stem + strconv.Itoa(id))
	return number(string(text))
}
`

// untouched makes seeded edits to a module in which each changes the work of one known
// benchmark, and counts how many of those a race calls untouched. It needs no times.
func untouched(l *lab) {
	header("kind of edit", "edits", "wrongly untouched", "other benchmarks untouched", "target: none wrong")
	var allEdits, allWrong int
	for seed, kind := range kindsOfEdit {
		if *editKinds != "" && !slices.Contains(strings.Split(*editKinds, ","), kind.name) {
			continue
		}
		if *editRaces > 0 {
			kind.races = *editRaces
		}
		edits, wrong, spared, others := kind.try(l, rand.New(rand.NewPCG(uint64(seed), 0)))
		row(kind.name, fmt.Sprint(edits), fmt.Sprint(wrong), share(spared, others), verdict(wrong == 0))
		allEdits, allWrong = allEdits+edits, allWrong+wrong
	}
	row("all", fmt.Sprint(allEdits), fmt.Sprint(allWrong), "", verdict(allWrong == 0))
}

func (k editKind) try(l *lab, random *rand.Rand) (edits, wrong, spared, others int) {
	dir := "edits-" + k.name
	original := make([]int, k.editsEach+2)
	for i := range original {
		original[i] = 20 + random.IntN(80)
	}
	k.write(l, dir, original)
	git := []string{"git", "-C", dir, "-c", "user.name=peers", "-c", "user.email=peers@example.org", "-c", "commit.gpgsign=false"}
	for _, args := range [][]string{{"init", "-q"}, {"add", "."}, {"commit", "-q", "-m", "original"}} {
		l.run(slices.Concat(git, args)...)
	}
	for range k.races {
		steps := slices.Clone(original)
		for _, i := range random.Perm(len(steps))[:k.editsEach] {
			steps[i] *= 2 + random.IntN(3)
		}
		k.write(l, dir, steps)
		l.run("env", "-C", dir, "../assay", "race", "--bench=.", "--ref=HEAD", "--runs=1", "--json=../edits.json")
		var report struct {
			Stages []struct {
				Output struct{ Untouched []result.Case }
			}
		}
		check(json.Unmarshal(must(os.ReadFile(l.path("edits.json"))), &report))
		for i := range steps {
			called := 0
			for _, s := range report.Stages {
				if slices.Contains(s.Output.Untouched, result.Case{Name: fmt.Sprint("BenchmarkWork", i)}) {
					called = 1
				}
			}
			if steps[i] == original[i] {
				others, spared = others+1, spared+called
			} else {
				edits, wrong = edits+1, wrong+called
			}
		}
	}
	return edits, wrong, spared, others
}

// write writes the module, with a benchmark for each figure.
func (k editKind) write(l *lab, dir string, steps []int) {
	code, tests := editedHead, "package edits\n\nimport \"testing\"\n\nvar sink int\n"
	for i, n := range steps {
		fill := strings.NewReplacer("ID", fmt.Sprint(i), "STEPS", fmt.Sprint(n)).Replace
		code += fill(k.code) + "\n"
		tests += fill("func BenchmarkWorkID(b *testing.B) {\nfor i := range b.N { sink += workID(i) }\n}\n")
		if k.file != "" {
			l.write(dir+"/"+fill(k.file), fill(k.text))
		}
	}
	l.write(dir+"/go.mod", "module edits\n\ngo 1.24\n")
	l.write(dir+"/dep/dep.go", "package dep\n\nconst Present = true\n")
	l.write(dir+"/edits.go", code)
	l.write(dir+"/edits_test.go", tests)
}
