package api

// SelftestRequest asks a service to show that its rules can fail.
type SelftestRequest struct {
	Checks []string `json:"checks,omitempty" doc:"The checks to prove. Default: all."`
}

// Selftest is the outcome of running the proofs.
type Selftest struct {
	Verdict   Verdict `json:"verdict" enum:"pass,fail,no_verdict" doc:"The gravest of the proofs' verdicts."`
	Proofs    []Proof `json:"proofs" doc:"At least one for every rule."`
	ElapsedMS int64   `json:"elapsed_ms" doc:"How long it all took."`
}

// Proof is what one rule made of a copy broken on purpose, and of its sound twin.
type Proof struct {
	Check   string   `json:"check" doc:"The check that has the rule."`
	Rule    string   `json:"rule" doc:"The rule that is proved."`
	Caught  bool     `json:"caught" doc:"This very rule caught the broken copy."`
	Verdict Verdict  `json:"verdict" enum:"pass,fail,no_verdict" doc:"pass if the broken copy was caught and its twin passed."`
	Broken  *float64 `json:"broken,omitempty" doc:"What the rule measured on the broken copy."`
	Sound   *float64 `json:"sound,omitempty" doc:"What it measured on the twin."`
	Unit    string   `json:"unit,omitempty" doc:"Of the numbers."`
	Message string   `json:"message" doc:"What the rule said of the broken copy, or why the proof does not hold."`
	Reason  *Reason  `json:"reason,omitempty" doc:"Why there is no verdict."`
	Timed   bool     `json:"timed,omitempty" doc:"The proof measures real time, so a busy machine can leave it without a verdict."`
}
