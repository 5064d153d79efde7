// Package optimize compares optimizers on test functions under equal budgets.
//
// A [Benchmark] holds functions and optimizers, runs the trials that it lacks
// and keeps a [Trace] of each. [Functions] and [Builtin] give the built-in
// ones, and a [Function] or an [Optimizer] of your own is a struct with a name
// and a func. A [Trial] is one run, for those who do their own scheduling.
//
// All functions are minimised. A cost is a time in compute units (CU): one CU
// is what the machine takes for a fixed reference operation; see [Calibrate].
// An evaluation is charged its measured time, and the optimizer the time
// between evaluations. So a trial under a budget of CU depends on timing, while
// one under a budget of evaluations alone visits the same points for the same seed.
package optimize
