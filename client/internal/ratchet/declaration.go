package ratchet

import (
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/vernier/vernier/client/api"
)

// direction is the word in an option's ratchet tag. It names the changes that ask at least as much as before.
type direction string

const (
	same     direction = "same"     // none
	free     direction = "free"     // any, as the option has no bearing on a verdict
	set      direction = "set"      // setting it where it was not set
	unset    direction = "unset"    // taking it out
	keep     direction = "keep"     // keep=V: any but one from V
	avoid    direction = "avoid"    // avoid=V: any but one to V
	to       direction = "to"       // to=V: one to V
	higher   direction = "higher"   // a number rises, counting from its fallback
	lower    direction = "lower"    // a number falls, counting from its fallback
	longer   direction = "longer"   // a list loses no entry
	shorter  direction = "shorter"  // a list gains no entry
	replaces direction = "replaces" // a list in place of the check's own stays set, and loses no entry
	picks    direction = "picks"    // the same, or it is taken out, as the check finds at least as much by itself
	fields   direction = "fields"   // those that each field of an object declares
	demands  direction = "demands"  // an object gains a member, or one named min_ rises, or one named max_ falls
	limits   direction = "limits"   // the bounds of each rule move inward
	items    direction = "items"    // each named item of a list stays, and changes only in its bound, higher and lower fields
	bound    direction = "bound"    // the min or the max of an item moves inward
)

// declaration is what the tags of one option say. The zero value counts every change.
type declaration struct {
	direction direction
	value     any          // the V of keep, avoid and to, as JSON decodes it
	fallback  float64      // what the service takes for higher and lower where the option is not set
	members   declarations // of fields and items
}

// declarations are by the option's name in JSON.
type declarations map[string]declaration

// byCheck holds the declarations of each check. A service may be newer than this program, so an option that a check's type
// lacks is read as the first check that has it declares it, and so is every option of a check that has no type, under the empty name.
var byCheck = sync.OnceValue(func() map[string]declarations {
	own, ofAny := map[string]declarations{}, declarations{}
	for _, check := range slices.Backward(api.CheckNames()) {
		declared, err := declarationsOf(reflect.TypeOf(api.NewCheckRequest(check)).Elem())
		if err != nil {
			panic(err) // the tags are compiled in, and a test reads them all
		}
		own[check] = declared
		maps.Copy(ofAny, declared)
	}
	all := map[string]declarations{"": ofAny}
	for check, declared := range own {
		all[check] = maps.Clone(ofAny)
		maps.Copy(all[check], declared)
	}
	return all
})

func declarationsFor(check string) declarations {
	if declared, known := byCheck()[check]; known {
		return declared
	}
	return byCheck()[""]
}

// declarationsOf reads the tags of every field that a struct has in JSON.
func declarationsOf(holder reflect.Type) (declarations, error) {
	if holder.Kind() != reflect.Struct {
		return nil, fmt.Errorf("%s has no fields", holder)
	}
	all := declarations{}
	for _, field := range reflect.VisibleFields(holder) {
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		if !field.IsExported() || name == "-" || field.Anonymous && name == "" {
			continue
		}
		declared, err := declarationOf(field)
		if err != nil {
			return nil, fmt.Errorf("%s.%s: %w", holder, field.Name, err)
		}
		all[name] = declared
	}
	return all, nil
}

func declarationOf(field reflect.StructField) (d declaration, err error) {
	tag := field.Tag.Get("ratchet")
	word, value, hasValue := strings.Cut(tag, "=")
	d.direction = direction(word)
	held := field.Type
	if held.Kind() == reflect.Pointer {
		held = held.Elem()
	}
	if hasValue != slices.Contains([]direction{keep, avoid, to}, d.direction) || !d.direction.suits(held.Kind()) {
		return d, fmt.Errorf("ratchet:%q declares no direction for a %s; docs/ratchet.md lists them", tag, held.Kind())
	}
	switch d.direction {
	case keep, avoid, to:
		d.value, err = valueOf(field, held.Kind(), value)
	case higher, lower:
		d.fallback, err = strconv.ParseFloat(field.Tag.Get("fallback"), 64)
		if err != nil {
			err = fmt.Errorf("%s needs the service's default in a fallback tag", word)
		}
	case bound:
		if field.Name != "Min" && field.Name != "Max" {
			err = errors.New("only Min and Max are compared as bounds; another number is higher or lower")
		}
	case fields:
		d.members, err = declarationsOf(held)
	case items:
		d.members, err = declarationsOf(held.Elem())
	}
	return d, err
}

// suits is false for a word that is no direction.
func (d direction) suits(kind reflect.Kind) bool {
	switch d {
	case same, free, set, unset:
		return true
	case keep, avoid, to:
		return kind == reflect.Bool || kind == reflect.String
	case higher, lower, bound:
		return reflect.Int <= kind && kind <= reflect.Float64
	case longer, shorter, replaces, picks, items:
		return kind == reflect.Slice
	case fields, demands, limits:
		return kind == reflect.Struct || kind == reflect.Map
	}
	return false
}

// valueOf refuses a value that the field cannot have, since keep and avoid would then let every change through.
func valueOf(field reflect.StructField, kind reflect.Kind, text string) (any, error) {
	if kind == reflect.Bool {
		return strconv.ParseBool(text)
	}
	if enum := field.Tag.Get("enum"); !slices.Contains(strings.Split(enum, ","), text) {
		return nil, fmt.Errorf("%q is not in enum:%q", text, enum)
	}
	return text, nil
}
