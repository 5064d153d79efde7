package reason

// Why a fit names no model. A text is the name of a model or of an axis.
var (
	TooFewSizes = kind("too-few-sizes") // its text is the axis, or "" for size
	Falls       = kind("falls")
	NoModelFits = kind("no-model-fits")
	Inseparable = kind("inseparable") // of the two closest models, the flatter is first
	// LateRise is shown for Inseparable where the whole is far flatter than either model.
	LateRise = kind("late-rise")
)
