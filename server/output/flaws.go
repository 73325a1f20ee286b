package output

import (
	"context"
	"fmt"
	"strings"

	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/server/scene"
)

// noteFlaws follows a scene's last picture.
func noteFlaws(ctx context.Context, opened scene.Scene) error {
	if page, isPage := opened.(scene.Page); isPage {
		return page.NoteFlaws(ctx)
	}
	return nil
}

// reviewPage is noteFlaws for a render, which may be strict.
func reviewPage(ctx context.Context, opened scene.Scene, request api.RenderRequest) error {
	if page, isPage := opened.(scene.Page); isPage && request.Strict {
		if err := refuseFaults(ctx, page); err != nil {
			return err
		}
	}
	return noteFlaws(ctx, opened)
}

func refuseFaults(ctx context.Context, page scene.Page) error {
	const mostTold = 3
	facts, err := page.Facts(ctx)
	if err != nil {
		return err
	}
	var faults []string
	for _, thrown := range facts.Errors {
		faults = append(faults, "a script threw "+thrown)
	}
	for _, failed := range facts.FailedRequests {
		faults = append(faults, failed.URL+" did not load")
	}
	if len(faults) > mostTold {
		faults = append(faults[:mostTold], fmt.Sprintf("and %d more, which the smoke check lists", len(faults)-mostTold))
	}
	if len(faults) > 0 {
		return api.Problemf(api.PageFaulty, "%s. No file was made, as strict is set.", strings.Join(faults, "; "))
	}
	return nil
}
