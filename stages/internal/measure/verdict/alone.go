package verdict

// JudgeAlone gives a test its verdict and its interval with no correction for any other.
// It is for a figure that is only shown, and on which no decision rests.
func (m Method) JudgeAlone(t *Test) {
	t.counts = 1
	m.judge([]*Test{t})
}
