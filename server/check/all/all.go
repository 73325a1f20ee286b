// Package all is the one list of checks, from which routes, help and reference docs derive. It is not meant for users.
package all

import (
	"github.com/vernier/vernier/server/check"
	"github.com/vernier/vernier/server/check/access"
	"github.com/vernier/vernier/server/check/budget"
	"github.com/vernier/vernier/server/check/contract"
	"github.com/vernier/vernier/server/check/contrast"
	"github.com/vernier/vernier/server/check/expect"
	"github.com/vernier/vernier/server/check/export"
	"github.com/vernier/vernier/server/check/isolation"
	"github.com/vernier/vernier/server/check/layout"
	"github.com/vernier/vernier/server/check/media"
	"github.com/vernier/vernier/server/check/motion"
	"github.com/vernier/vernier/server/check/scroll"
	"github.com/vernier/vernier/server/check/seo"
	"github.com/vernier/vernier/server/check/share"
	"github.com/vernier/vernier/server/check/smoke"
	"github.com/vernier/vernier/server/check/stages"
	"github.com/vernier/vernier/server/check/visual"
)

// Checks are in the order in which they are shown.
var Checks = []check.Check{
	contract.Check,
	stages.Check,
	export.Check,
	media.Check,
	smoke.Check,
	expect.Check,
	contrast.Check,
	isolation.Check,
	motion.Check,
	access.Check,
	layout.Check,
	budget.Check,
	scroll.Check,
	share.Check,
	seo.Check,
	visual.Check,
}
