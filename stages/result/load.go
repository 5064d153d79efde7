package result

// The axes of a load stage.
const (
	RateAxis    = "rate"    // operations a second, in an open loop
	ClientsAxis = "clients" // callers, in a closed loop
)

// A Server is a process of a candidate that lives for one round.
type Server struct {
	Command Code   `json:"command"`
	Ready   string `json:"ready,omitempty"` // a path that answers with 2xx; "" waits for the port
}

// A Load says how a load stage drove its candidates.
type Load struct {
	Axis     string  `json:"axis"`        // RateAxis or ClientsAxis
	Duration float64 `json:"duration_ns"` // of a turn
	Cores    int     `json:"cores"`       // that the generator and the candidate shared
	SLO      *SLO    `json:"slo,omitempty"`
	// Capped has the cases, without the Axis, in which the generator's limit ended a search for capacity.
	Capped []Case `json:"capped,omitempty"`
}

// An SLO is the bound on latency under which capacity is sought.
type SLO struct {
	Metric string  `json:"metric"`
	Limit  float64 `json:"limit_ns"`
}

// A Turn is one candidate's time under load in one round.
type Turn struct {
	Round int `json:"round"`
	// Latency is an HDR histogram of nanoseconds: see metric.EncodeLatency. It may
	// hold only a sample of the operations, if they are too short to time each.
	Latency    string  `json:"latency"`
	Operations int64   `json:"operations"` // those that failed included
	Errors     int64   `json:"errors,omitempty"`
	Error      string  `json:"error,omitempty"` // the first
	Elapsed    float64 `json:"elapsed_ns"`
	// The processor's nanoseconds. A function shares its process with the generator, so all count as the candidate's.
	GeneratorCPU float64 `json:"generator_cpu_ns,omitempty"`
	CandidateCPU float64 `json:"candidate_cpu_ns,omitempty"`
	// Behind says that Assay's generator could not keep the rate.
	Behind bool `json:"behind,omitempty"`
	// Starved says that other work on the machine kept the clients from running side by side.
	Starved bool `json:"starved,omitempty"`
	// First is the time of the process's first call, if the input repeats.
	First float64 `json:"first_call_ns,omitempty"`
}
