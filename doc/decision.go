package doc

import (
	"cmp"
	"strings"
)

// A Decision is the outcome that the author states in [adr]: a sentence with {{ }} values.
type Decision struct {
	Text string // "" if the study states none
	Refs []Ref  // their spans index Text; their Line is that of the key
	// Place is where it was written, as a fault whose message is yet to be added.
	Place Fault
}

// Fault returns a fault at the place where the decision was written.
func (d Decision) Fault(message string) Fault {
	d.Place.Message += message
	return d.Place
}

// Fill returns the sentence, as plain text on one line, with the value of each of its refs.
func (d Decision) Fill(value func(Ref) (string, error)) (string, error) {
	var out strings.Builder
	at, literal := 0, strings.NewReplacer(`\{{`, "{{")
	for _, ref := range d.Refs {
		text, err := value(ref)
		if err != nil {
			return "", d.Fault(err.Error())
		}
		out.WriteString(literal.Replace(d.Text[at:ref.Start]) + text)
		at = ref.End
	}
	return strings.Join(strings.Fields(out.String()+literal.Replace(d.Text[at:])), " "), nil
}

// decision reads adr.decision, as the config block or --set has given it.
func (p *reader) decision(sets *node) {
	n := cmp.Or(sets.get("adr").get("decision"), p.config.get("adr").get("decision"))
	if n == nil {
		return
	}
	d := Decision{Text: strings.TrimSpace(p.study.Config.ADR.Decision), Place: n.fault(p.study.Path, "")}
	refuse := func(message string) { p.faults = append(p.faults, d.Fault("adr.decision: "+message)) }
	for at := 0; strings.Contains(d.Text[at:], "{{"); {
		start := at + strings.Index(d.Text[at:], "{{")
		if at = start + len("{{"); strings.HasSuffix(d.Text[:start], `\`) {
			continue
		}
		inner, _, closed := strings.Cut(d.Text[at:], "}}")
		if !closed {
			refuse("{{ is not closed; end it with }}")
			break
		}
		at += len(inner) + len("}}")
		switch ref, err := parseRef(inner); {
		case err != nil:
			refuse(err.Error())
		case ref.Exhibit:
			refuse("a decision is quoted without the figures, so it cannot refer to one; do that in the prose")
		case p.byID[ref.Stage] == nil && !p.missed[ref.Stage]:
			refuse(ref.errorf("no stage has this id; %s", Suggest(ref.Stage, p.ids)).Error())
		default:
			ref.Span = Span{start, at, n.line}
			d.Refs = append(d.Refs, ref)
		}
	}
	p.study.Decision = d
}
