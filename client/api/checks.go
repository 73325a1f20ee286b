package api

import (
	"maps"
	"reflect"
	"slices"
)

// checkRequests lets a client that has only a check's name read what its request type declares.
var checkRequests = map[string]CheckRequest{
	"access":    &AccessRequest{},
	"budget":    &BudgetRequest{},
	"contract":  &ContractRequest{},
	"contrast":  &ContrastRequest{},
	"expect":    &ExpectRequest{},
	"export":    &ExportRequest{},
	"isolation": &IsolationRequest{},
	"layout":    &LayoutRequest{},
	"media":     &MediaRequest{},
	"motion":    &MotionRequest{},
	"scroll":    &ScrollRequest{},
	"seo":       &SEORequest{},
	"share":     &ShareRequest{},
	"smoke":     &SmokeRequest{},
	"stages":    &StagesRequest{},
	"visual":    &VisualRequest{},
}

// CheckNames lists the checks that this package has a request type for, in alphabetical order. A newer service may have more.
func CheckNames() []string { return slices.Sorted(maps.Keys(checkRequests)) }

// NewCheckRequest gives an empty request of the named check's own type, or nil for a name that is not among CheckNames.
func NewCheckRequest(name string) CheckRequest {
	example, known := checkRequests[name]
	if !known {
		return nil
	}
	return reflect.New(reflect.TypeOf(example).Elem()).Interface().(CheckRequest)
}
