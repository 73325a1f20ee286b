package states

import (
	"context"

	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/server/scene"
)

// Visit calls look for the frames of every state, and counts what it left out.
//
// Deprecated: Walk also says what that was.
func Visit(ctx context.Context, job scene.Job, subject api.Scene, options api.Exploring, look func(*Frame) error) (unexamined int, err error) {
	return VisitThen(ctx, job, subject, options, look, nil)
}

// VisitThen is Visit that also calls then after each state that it reached.
//
// Deprecated: use Walk.
func VisitThen(
	ctx context.Context, job scene.Job, subject api.Scene, options api.Exploring, look func(*Frame) error, then func(Route) error,
) (unexamined int, err error) {
	gaps, err := Walk(ctx, job, subject, options, Visitor{Look: look, Then: then})
	return gaps.Count(), err
}
