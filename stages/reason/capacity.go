package reason

// CapacityCapped says that the generator's limit was found, and not a candidate's.
var CapacityCapped = kind("capacity-capped", `Capacity is only a lower bound{{.Where}}: in some rounds Assay's own generator reached its limit before a candidate did, `+
	`and no candidate counts for more than that rate. Use a machine with more free cores.`)
