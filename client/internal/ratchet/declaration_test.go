package ratchet

import (
	"reflect"
	"strings"
	"testing"

	"github.com/vernier/vernier/client/api"
)

// optionsOf gives a check's own declarations by path, such as view.width.
func optionsOf(t *testing.T, check string) declarations {
	t.Helper()
	declared, err := declarationsOf(reflect.TypeOf(api.NewCheckRequest(check)).Elem())
	if err != nil {
		t.Fatalf("%s: %v", check, err)
	}
	byPath := declarations{}
	var add func(prefix string, declared declarations)
	add = func(prefix string, declared declarations) {
		for name, d := range declared {
			if d.direction != fields {
				byPath[prefix+name] = d
			}
			add(prefix+name+".", d.members)
		}
	}
	add("", declared)
	return byPath
}

func TestEveryOptionDeclaresItsDirection(t *testing.T) {
	for _, check := range api.CheckNames() {
		t.Run(check, func(t *testing.T) { optionsOf(t, check) })
	}
}

// A fallback repeats a default of the service. Zero needs no test, as the service cannot tell it from an option left out.
func TestEveryFallbackIsHeldToTheService(t *testing.T) {
	tested := map[string]bool{"max_controls": true, "expect.threshold": true}
	for _, check := range api.CheckNames() {
		for option, d := range optionsOf(t, check) {
			if d.fallback != 0 && !tested[option] {
				t.Errorf("%s of %s has a fallback: test it as server/check/expect/fallback_test.go does, and list it here", option, check)
			}
		}
	}
}

func TestAFaultyDeclarationIsRefused(t *testing.T) {
	type untagged struct {
		Inner int `json:"inner"`
	}
	for _, c := range []struct {
		value any
		tag   reflect.StructTag
		want  string
	}{
		{0, ``, "declares no direction"},
		{0, `ratchet:"upward"`, "declares no direction"},
		{"", `ratchet:"higher" fallback:"1"`, "no direction for a string"},
		{0, `ratchet:"higher"`, "fallback tag"},
		{0, `ratchet:"same=1"`, "declares no direction"},
		{0, `ratchet:"bound"`, "only Min and Max"},
		{true, `ratchet:"keep"`, "declares no direction"},
		{true, `ratchet:"keep=yes"`, "invalid syntax"},
		{"", `ratchet:"keep=AAAA" enum:"AA,AAA"`, "not in enum"},
		{untagged{}, `ratchet:"fields"`, "untagged.Inner"},
		{[]untagged{}, `ratchet:"items"`, "untagged.Inner"},
		{[]string{}, `ratchet:"items"`, "has no fields"},
	} {
		holder := reflect.StructOf([]reflect.StructField{{Name: "Option", Type: reflect.TypeOf(c.value), Tag: c.tag}})
		if _, err := declarationsOf(holder); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("a %T with the tag %s gave %v, want %q", c.value, c.tag, err, c.want)
		}
	}
}
