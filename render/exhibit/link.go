package exhibit

// A Link ties some words of a text to the evidence for them.
type Link struct {
	// Text is the words, looked for after those of the link before.
	Text string
	// To is the Anchor of an exhibit or a cell. It is sought in the stage that
	// makes the link, and then in those that this rests on, nearest first. If none
	// has it, the words stay plain.
	To string
	// Named says that the words are a candidate's name, which is set apart.
	Named bool
}

// Links gives the links within texts, each in the order of its words. A key is a
// whole text: a verdict's sentence, objective or note, the note below its table,
// a requirement's detail, a caveat or a consequence.
type Links map[string][]Link
