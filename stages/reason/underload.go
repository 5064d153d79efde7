package reason

// What the turns of a load stage show.
var (
	GeneratorBehind  = kind("generator-behind")
	Starved          = kind("starved")
	FailedOperations = kind("failed-operations")
	ProcessorFull    = kind("processor-full")
	TooFewOperations = kind("too-few-operations")
	TailBelied       = kind("tail-belied")
	BodiesVary       = kind("bodies-vary") // its texts are requests
	// CapacityCapped says that the generator's limit was found, and not a candidate's.
	CapacityCapped = kind("capacity-capped")
	// NoContention is a ground for doubt: the clients were starved.
	NoContention = kind("no-contention")
	// ShortOfOperations is a ground for ruling out.
	ShortOfOperations = kind("short-of-operations")
)
