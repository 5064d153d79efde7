// Package imports is the import stage: it reads timings and scores that other
// tools made.
//
// A file is read whole or refused with its name and the cause, and the same
// files give the same output whatever their encoding and line ends.
package imports

import (
	"errors"
	"fmt"
	"strings"

	"github.com/assay/assay/doc"
	"github.com/assay/assay/exec"
	"github.com/assay/assay/stages/internal/data/datafile"
	"github.com/assay/assay/stages/internal/kind"
	"github.com/assay/assay/stages/reason"
	"github.com/assay/assay/stages/result"
)

// output has timings or scores, never both.
type output struct {
	result.Timings
	result.Scores
	Files []string `json:"files"`
}

// Kind returns the import stage.
func Kind() *exec.Kind {
	return kind.New(kind.Spec[settings, output]{
		Kind:  exec.Kind{Name: "import", Mode: exec.Whole, Gives: []string{result.Times, result.Trials}},
		Check: check, Key: key, Run: run, Present: show, Rows: rows,
	})
}

// sources finds the texts that the stage's file key names, each once a label.
func sources(job *exec.Job, s *settings) ([]source, error) {
	var all []source
	seen := map[[2]string]bool{}
	for _, set := range s.File.sets {
		for _, pattern := range set.patterns {
			found, err := matches(job, pattern)
			if err != nil {
				return nil, err
			}
			for _, src := range found {
				if id := [2]string{set.label, src.Path + "\x00" + src.Name}; !seen[id] {
					seen[id], src.label = true, set.label
					all = append(all, src)
				}
			}
		}
	}
	return all, nil
}

func matches(job *exec.Job, pattern string) ([]source, error) {
	if name, ok := datafile.InWork(pattern); ok {
		return blocks(job.Study, name), nil
	}
	found, err := onDisk(job.Study, pattern)
	if _, placed := errors.AsType[doc.Fault](err); err != nil && !placed {
		err = job.Fault("file", err.Error())
	}
	return found, err
}

func key(job *exec.Job, s *settings, key *exec.Key) error {
	all, err := sources(job, s)
	if err != nil {
		return err
	}
	var listing strings.Builder
	for _, src := range all {
		for _, text := range []*source{&src, src.beside} {
			if text == nil {
				continue
			}
			sum, err := text.AddTo(key)
			if err != nil {
				return err
			}
			fmt.Fprintf(&listing, "%q %q\n", src.label, text.Name)
			if text.hidden { // two such files may share a name
				listing.WriteString(sum)
			}
		}
	}
	key.Add(exec.OnDisk, "the list of files", listing.String())
	return nil
}

func run(job *exec.Job, s *settings) (*output, error) {
	all, err := sources(job, s)
	if step := job.Step.Input(result.Output); step != nil {
		printed, err := exec.Decode[result.Printed](job.Result(step))
		if err != nil {
			return nil, err
		}
		all = []source{{File: datafile.OfText("the output of "+step.ID, printed.Text+"\n")}}
	}
	if err != nil {
		return nil, err
	}
	im, err := gather(s, all)
	if err != nil {
		return nil, err
	}
	out, err := im.output()
	if _, ok := errors.AsType[metricError](err); ok {
		return nil, job.Fault("metric", err.Error())
	} else if err != nil {
		return nil, job.Fault(s.splitKey(), err.Error())
	}
	for _, src := range all {
		out.Files = append(out.Files, valid(src.Name))
	}
	exec.Keep(job, out)
	exec.Keep(job, &out.Timings)
	return out, nil
}

// gather reads every source, and all of them again if one showed its decimal
// mark late.
func gather(s *settings, all []source) (*importer, error) {
	all, copies, err := withoutCopies(all)
	if err != nil {
		return nil, err
	}
	decimals := map[string]string{}
	for {
		im, again := newImporter(s, decimals), false
		for _, src := range copies {
			im.warn(reason.RunTwice.Quoting(valid(src.Name)))
		}
		for _, src := range all {
			im.file++
			err := im.read(src)
			switch {
			case errors.Is(err, errAgain):
				again = true
			case err != nil:
				return nil, src.Fault(err)
			}
			if s.namesScores() && len(im.series) > 0 {
				return nil, src.Fault(errors.New("it has timings, and the keys optimizer, function and score are for scores in CSV; remove them"))
			}
			if len(im.scores) > 0 && len(im.series) > 0 {
				return nil, src.Fault(errors.New("one file has timings and another scores; give each an import stage of its own"))
			}
		}
		if !again {
			return im, nil
		}
	}
}
