package reason

// What the turns of a load stage show.
var (
	GeneratorBehind = kind("generator-behind", `Assay's own generator could not keep the rate{{.Where}}, so there is no verdict on latency or throughput there. `+
		`Lower the rate, or use a machine with more free cores.`)
	FailedOperations = kind("failed-operations", `{{.Name 0}} failed {{.Count 0}} of {{.Count 1}} operations{{.Where}}{{with .Text 0}}. The first error: {{.}}{{end}}.`)
	ProcessorFull    = kind("processor-full", `The processor was full{{.Where}}, and the generator took up to {{.Whole 0}} of it, so {{.Names 0}} may do better on a machine of its own.`)
	TooFewOperations = kind("too-few-operations", `There is no {{.Text 0}} of {{.Names 0}}{{.Where}}: it needs {{.Count 0}} timed operations. Raise duration, or use a lower percentile.`)
	TailBelied       = kind("tail-belied", `{{.Names 0}} is ahead in most rounds{{.Where}}, but far behind over all operations, so there is no verdict. `+
		`Raise duration until every turn holds its stalls.`)
	// ShortOfOperations is a ground for ruling out.
	ShortOfOperations = kind("short-of-operations", `has no {{.Text 0}} figure, which needs {{.Count 0}} timed operations`)
)
