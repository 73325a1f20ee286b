package proof

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/vernier/vernier/client/api"
)

// Trial is what a check made of one copy.
type Trial struct {
	Result api.Result
	// Timed says that it measured real time.
	Timed bool
}

// Prove tries each copy once, and gives at least one proof for every rule of the check, in the rules' order.
func Prove(info api.CheckInfo, twins []Twin, try func(Copy) (Trial, error)) ([]api.Proof, error) {
	var proofs []api.Proof
	for _, twin := range twins {
		sound, err := try(twin.Copy)
		if err != nil {
			return nil, fmt.Errorf("a sound twin of %s: %w", info.Name, err)
		}
		for _, broken := range twin.Broken {
			tried, err := try(broken.Copy)
			if err != nil {
				return nil, fmt.Errorf("the copy broken for %s %v: %w", info.Name, broken.Rules, err)
			}
			for _, rule := range broken.Rules {
				proofs = append(proofs, judge(rule, broken.NeedsReview, tried, sound))
			}
		}
	}
	for _, rule := range Lacking(info, twins) {
		proofs = append(proofs, api.Proof{Rule: rule, Verdict: api.Fail, Message: "The rule has no proof."})
	}
	for i := range proofs {
		proofs[i].Check = info.Name
	}
	place := func(p api.Proof) uint { // a rule that the request added is not found, and so goes last
		return uint(slices.IndexFunc(info.Rules, func(r api.RuleInfo) bool { return r.Rule == p.Rule }))
	}
	slices.SortStableFunc(proofs, func(a, b api.Proof) int { return cmp.Compare(place(a), place(b)) })
	return proofs, nil
}

// Lacking names the rules that no copy is broken for.
func Lacking(info api.CheckInfo, twins []Twin) (rules []string) {
	var proved []string
	for _, twin := range twins {
		for _, broken := range twin.Broken {
			proved = append(proved, broken.Rules...)
		}
	}
	for _, rule := range info.Rules {
		if !slices.Contains(proved, rule.Rule) {
			rules = append(rules, rule.Rule)
		}
	}
	return rules
}

// Verdict is the gravest of the proofs'. Nothing proved is not a pass.
func Verdict(proofs []api.Proof) api.Verdict {
	for _, verdict := range []api.Verdict{api.Fail, api.NoVerdict, api.Pass} {
		if slices.ContainsFunc(proofs, func(p api.Proof) bool { return p.Verdict == verdict }) {
			return verdict
		}
	}
	return api.NoVerdict
}

func judge(rule string, needsReview bool, broken, sound Trial) api.Proof {
	bad, good := broken.reading(rule), sound.reading(rule)
	proof := api.Proof{
		Rule: rule, Verdict: api.Fail, Broken: bad.Measured, Sound: good.Measured, Unit: bad.Unit, Timed: broken.Timed || sound.Timed,
		Caught: bad.Verdict == api.Fail,
	}
	if needsReview {
		proof.Caught = asksForReview(bad)
	}
	alarm := slices.IndexFunc(sound.Result.Readings, func(r api.Reading) bool { return r.Verdict == api.Fail || asksForReview(r) })
	switch doubt := sound.doubt(good); {
	case alarm >= 0:
		raised := sound.Result.Readings[alarm]
		proof.Message = fmt.Sprintf("The sound twin did not pass %s: %s", raised.Rule, raised.Message)
	case !proof.Caught && (bad.Verdict != api.NoVerdict || asksForReview(bad)):
		proof.Message = fmt.Sprintf("The broken copy was not caught (%s): %s", bad.Verdict, bad.Message)
	case good.Verdict != api.Pass && good.Verdict != api.NoVerdict:
		proof.Message = fmt.Sprintf("The rule did not pass the sound twin (%s): %s", good.Verdict, good.Message)
	case !proof.Caught:
		proof.Verdict, proof.Reason, proof.Message = api.NoVerdict, bad.Reason, "The broken copy got no verdict: "+bad.Message
	case doubt != nil:
		proof.Verdict, proof.Reason, proof.Message = api.NoVerdict, doubt, "The sound twin got no verdict: "+doubt.Message
	default:
		proof.Verdict, proof.Message = api.Pass, bad.Message
	}
	return proof
}

func asksForReview(r api.Reading) bool {
	return r.Verdict == api.NoVerdict && r.Reason != nil && r.Reason.Code == api.NeedsReview
}

func (t Trial) reading(rule string) api.Reading {
	for _, reading := range t.Result.Readings {
		if reading.Rule == rule {
			return reading
		}
	}
	return api.Reading{Verdict: api.NotApplicable, Message: "The result has no such rule."}
}

// doubt is why a twin has no verdict. That the machine was too busy for another, timed rule is no doubt about this one.
func (t Trial) doubt(own api.Reading) *api.Reason {
	if own.Verdict == api.NoVerdict {
		return own.Reason
	}
	if reason := t.Result.Reason; reason != nil && (!t.Timed || reason.Code != api.Unsteady) {
		return reason
	}
	return nil
}
