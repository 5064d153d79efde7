package verify

import (
	"bytes"
	"cmp"
	"slices"
	"unicode/utf8"

	"github.com/assay/assay/stages/internal/driver"
	"github.com/assay/assay/templates/protocol"
)

// This file decides which of the files that commands write are answers. The oracle settles
// that: a rival owes the content of each of the oracle's outputs, under any name or on
// stdout. What else a rival writes is its own affair.

func isText(data []byte) bool { return utf8.Valid(data) && bytes.IndexByte(data, 0) < 0 }

func content(f driver.File) protocol.Value { return protocol.Value{Kind: protocol.Raw, Data: f.Data} }

// outputs returns the files of an answer that may be what the command was run for.
func outputs(a *driver.Answer) []driver.File {
	prints := len(a.Data) > 0
	files := slices.DeleteFunc(slices.Clone(a.Files), func(f driver.File) bool {
		isState := f.Edited && !isText(f.Data)
		return len(f.Data) == 0 || f.Unchanged || isMinor(f, a) && !f.Named || prints && (f.ReadBack || isState)
	})
	files = preferring(files, func(f driver.File) bool { return !isMinor(f, a) })
	files = preferring(files, func(f driver.File) bool { return f.Named })
	return preferring(files, func(f driver.File) bool { return !f.ReadBack })
}

// isMinor reports that a file looks like a log or a cache, or is no longer than what its command prints.
func isMinor(f driver.File, a *driver.Answer) bool { return f.Incidental || len(f.Data) <= len(a.Data) }

// mayBeAside reports that one of an answer's outputs may be none, so that nobody is blamed for lacking it.
func mayBeAside(f driver.File, a *driver.Answer) bool {
	return f.Varies || isMinor(f, a) || len(a.Data) > 0 && !f.Named
}

// preferring keeps the files of some sort, if there are any.
func preferring(files []driver.File, wanted func(driver.File) bool) []driver.File {
	if !slices.ContainsFunc(files, wanted) {
		return files
	}
	return slices.DeleteFunc(files, func(f driver.File) bool { return !wanted(f) })
}

// settled returns an oracle's answer with only the outputs that another run gives again.
// So a log, a counter or a cache drops out, whatever its name. Again returns nil if that run fails.
// If only a printed message would be left, a named file that Varies stays, so that it is not passed over unseen.
func (e *exam) settled(a *driver.Answer, again func() (*driver.Answer, error)) (*driver.Answer, error) {
	if a == nil || len(a.Files) == 0 {
		return a, nil
	}
	kept := *a
	kept.Files = nil
	if len(outputs(a)) == 0 {
		return &kept, nil
	}
	second, err := again()
	if second == nil || err != nil {
		return &kept, err
	}
	var varying []driver.File
	for _, f := range a.Files {
		i := slices.IndexFunc(second.Files, func(other driver.File) bool { return other.Name == f.Name })
		if i < 0 {
			continue
		}
		later := second.Files[i]
		stamped := !isText(f.Data) && !isText(later.Data) && !later.Edited // an archive or a program may hold the time
		isJournal := later.Edited || bytes.HasPrefix(later.Data, f.Data)
		switch {
		case stamped || e.Checks.Rules.Diff(content(f), content(later)) == nil:
			kept.Files = append(kept.Files, later)
		case !isJournal && !mayBeAside(later, a):
			later.Varies = true
			varying = append(varying, later)
		}
	}
	kept.Files = outputs(&kept)
	if len(kept.Files) == 0 && len(a.Data) > 0 {
		kept.Files = varying
	}
	return &kept, nil
}

// oracleReferences returns what a rival owes to an oracle's settled answer.
func (e *exam) oracleReferences(oracle *driver.Answer) (refs []reference) {
	message := "the answer differs from that of " + e.Checks.Oracle
	files := outputs(oracle)
	if len(oracle.Data) > 0 || len(files) == 0 {
		refs = append(refs, reference{Value: oracle.Value, check: checkAgrees, message: message})
	}
	for _, f := range files {
		refs = append(refs, reference{
			Value: content(f), check: checkAgrees, message: message + ", which writes " + f.Name,
			file: f.Name, unsure: mayBeAside(f, oracle),
		})
	}
	return refs
}

// offered returns the part of an answer that stands for a reference: one that
// matches it or else, to show how it differs, the likeliest.
func (e *exam) offered(ref reference, a *driver.Answer) *driver.Answer {
	if len(a.Files) == 0 || ref.file == "" && (len(a.Data) > 0 || len(ref.Data) == 0) {
		return a
	}
	if len(a.Data) > 0 && e.Checks.Rules.Diff(ref.Value, a.Value) == nil {
		return a
	}
	files := preferring(slices.Clone(a.Files), func(f driver.File) bool { return f.Name == ref.file })
	for _, f := range files {
		if e.Checks.Rules.Diff(ref.Value, content(f)) == nil {
			return &driver.Answer{Value: content(f), Exit: a.Exit}
		}
	}
	files = preferring(files, func(f driver.File) bool { return f.Named })
	files = slices.DeleteFunc(files, func(f driver.File) bool { return f.Incidental })
	if len(files) == 0 {
		return a
	}
	largest := slices.MaxFunc(files, func(a, b driver.File) int { return cmp.Compare(len(a.Data), len(b.Data)) })
	return &driver.Answer{Value: content(largest), Exit: a.Exit}
}

// excuses reports that an answer which differs from a reference need not be wrong: the file may be no
// output, or both are binary, as two compressors' or compilers' are, which can be right in many ways.
func (ref reference) excuses(got protocol.Value) bool {
	return ref.unsure || ref.file != "" && !isText(ref.Data) && !isText(got.Data)
}

// differ reports whether a second answer is not the first, by the rules and with the first's outputs.
func (e *exam) differ(first, second *driver.Answer) bool {
	return second.ExitDiff(first) != "" || slices.ContainsFunc(e.oracleReferences(first), func(ref reference) bool {
		got := e.offered(ref, second).Value
		return e.Checks.Rules.Diff(ref.Value, got) != nil && !ref.excuses(got)
	})
}

// whole returns what a command prints, followed by the outputs that a rival would be blamed for changing.
func whole(a *driver.Answer) protocol.Value {
	v := a.Value
	for _, f := range outputs(a) {
		switch {
		case mayBeAside(f, a):
		case isText(f.Data):
			v.Data = slices.Concat(v.Data, f.Data)
		default:
			v.Data = slices.Concat(v.Data, []byte("(a binary file)\n"))
		}
	}
	return v
}

// sameOutputs reports that two answers have outputs of the same bytes, under whatever names.
func sameOutputs(a, b *driver.Answer) bool {
	return slices.EqualFunc(outputs(a), outputs(b), func(f, g driver.File) bool { return bytes.Equal(f.Data, g.Data) })
}
