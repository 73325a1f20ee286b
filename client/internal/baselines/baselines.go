// Package baselines names the files of checks that have baselines, and words what to do about a missing one. It is not meant for users.
package baselines

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/vernier/vernier/client/api"
)

// Option is the request's option that names the first baseline. The others follow from it.
const Option = "baseline"

// Of lists the uploads that a check with these options compares with, if the first is called name.
func Of(check string, options []byte, name string) []string {
	request, has := api.NewCheckRequest(check).(interface{ Baselines() []string })
	if !has {
		return nil
	}
	naming, _ := json.Marshal(map[string]string{Option: name})
	_ = json.Unmarshal(options, request) // the service says what is wrong with them
	_ = json.Unmarshal(naming, request)
	return slices.Compact(request.Baselines())
}

var (
	plainSegment = regexp.MustCompile(`^[a-z0-9]([a-z0-9_.,=@+-]*[a-z0-9])?$`)
	// Windows keeps the first kind for devices. As a folder, the second could stand where a baseline must.
	reservedSegment = regexp.MustCompile(`^(con|prn|aux|nul|com\d|lpt\d)(\.|$)|\.png$`)
	plainCheck      = regexp.MustCompile(`^[a-z0-9_-]+$`)
	unfitForName    = regexp.MustCompile(`[^\pL\pN]+`)
)

// Name is the file of a cell's first baseline. It depends on nothing else, so that adding a subject renames none.
// A spelling that some disk would refuse, or take for another, is made plain and told apart by a digest.
func Name(subject, check string) string {
	const longestBytes = 120 // a file's name may have 255, and a state's is still to come
	unfit := func(segment string) bool {
		return !plainSegment.MatchString(segment) || reservedSegment.MatchString(segment)
	}
	name := subject + "." + check
	if len(name) <= longestBytes && plainCheck.MatchString(check) && !slices.ContainsFunc(strings.Split(subject, "/"), unfit) {
		return name + ".png"
	}
	plain := func(text string) string {
		text = unfitForName.ReplaceAllString(strings.ToLower(norm.NFC.String(text)), "-")
		return strings.Trim(strings.ToValidUTF8(text[:min(len(text), longestBytes/2)], ""), "-")
	}
	digest := sha256.Sum256([]byte(subject + "\x00" + check))
	return fmt.Sprintf("%s~%x.%s.png", plain(subject), digest[:5], plain(check))
}

// Beside names one of the pictures that go with a baseline: "before", "after" or "difference".
func Beside(baseline, picture string) string {
	return strings.TrimSuffix(baseline, ".png") + "." + picture + ".png"
}

// Reasons lists the places where a result says that a baseline is missing or unreadable.
func Reasons(result *api.Result) []*api.Reason {
	reasons := []*api.Reason{result.Reason}
	for _, reading := range result.Readings {
		reasons = append(reasons, reading.Reason)
	}
	return slices.DeleteFunc(reasons, func(r *api.Reason) bool { return r == nil || r.Code != api.NoBaseline })
}

// Advise puts the caller's remedy for a missing baseline in place of the service's, which cannot know where baselines are kept.
func Advise(result *api.Result, remedy string) {
	for _, reason := range Reasons(result) {
		for _, shot := range result.Screenshots {
			if shot.Status == api.ScreenshotNew && strings.Contains(reason.Message, shot.Baseline) {
				reason.Message = "There is no baseline " + shot.Baseline + ". " + remedy
				break
			}
		}
	}
}
