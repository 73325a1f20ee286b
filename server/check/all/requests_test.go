package all_test

import (
	"reflect"
	"slices"
	"testing"

	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/server/check/all"
)

// Clients find what a check declares, such as the ratchet's directions, through the table in package api.
func TestPackageAPIKnowsTheRequestTypeOfEachCheck(t *testing.T) {
	var names []string
	for _, check := range all.Checks {
		names = append(names, check.Name)
		if got, want := api.NewCheckRequest(check.Name), check.NewRequest(); reflect.TypeOf(got) != reflect.TypeOf(want) {
			t.Errorf("client/api/checks.go gives %T for %s, which takes %T", got, check.Name, want)
		}
	}
	slices.Sort(names)
	if !slices.Equal(api.CheckNames(), names) {
		t.Errorf("client/api/checks.go has %v, and the service has %v", api.CheckNames(), names)
	}
}
