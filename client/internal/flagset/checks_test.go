package flagset

import (
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/server/check/all"
)

func TestEveryOptionOfEveryCheckHasAFlag(t *testing.T) {
	options, common := CheckOptions(), reflect.TypeFor[struct {
		api.Scene
		api.Judging
	}]()
	for _, c := range all.Checks {
		for _, field := range reflect.VisibleFields(reflect.TypeOf(c.NewRequest()).Elem()) {
			name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
			if _, isCommon := common.FieldByName(field.Name); name == "" || isCommon {
				continue
			}
			own := slices.IndexFunc(options, func(o CheckOption) bool { return o.Name == name && slices.Contains(o.Checks, c.Name) })
			if own < 0 {
				t.Errorf("%s has no flag for %s: the SDK needs a method that is named after the check and takes its request", c.Name, name)
			} else if first := slices.IndexFunc(options, func(o CheckOption) bool { return o.Name == name }); options[first].kind != options[own].kind {
				t.Errorf("%s is of one type in %s and of another in %v, so one flag cannot serve both", name, c.Name, options[first].Checks)
			}
		}
	}
}
