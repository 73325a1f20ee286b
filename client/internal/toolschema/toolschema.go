// Package toolschema derives from the wire types the JSON Schemas that a model reads, and keeps them small. It is not meant for users.
package toolschema

import (
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/vernier/vernier/client/api"
)

// Schema is as much of JSON Schema as a tool's input needs.
type Schema struct {
	Type        string             `json:"type,omitempty"`
	Description string             `json:"description,omitempty"`
	Enum        []string           `json:"enum,omitempty"`
	Items       *Schema            `json:"items,omitempty"`
	Properties  map[string]*Schema `json:"properties,omitempty"`
	Required    []string           `json:"required,omitempty"`
}

// usualView is the fields of a view that are listed. The service takes the others too.
var usualView = []string{"device", "width", "height", "scale", "color_scheme", "selector", "full_page", "background"}

// Of describes the fields of some structs as those of one object. A field of a later struct replaces one of the same name, and
// one that is tagged tool:"-" takes it out. Only the outermost are explained; those further in are only named.
func Of(types ...reflect.Type) *Schema {
	whole := &Schema{Type: "object", Properties: map[string]*Schema{}}
	for _, t := range types {
		for name, field := range fieldsOf(t) {
			property := ofField(field, 1)
			property.Description = strings.TrimSpace(field.Tag.Get("doc") + " " + property.Description)
			switch whole.Properties[name] = property; field.Tag.Get("tool") {
			case "-":
				delete(whole.Properties, name)
			case "required":
				whole.Required = append(whole.Required, name)
			}
		}
	}
	slices.Sort(whole.Required)
	return whole
}

func fieldsOf(t reflect.Type) map[string]reflect.StructField {
	fields := map[string]reflect.StructField{}
	for _, field := range reflect.VisibleFields(t) {
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		if name != "" && name != "-" && (t != reflect.TypeFor[api.View]() || slices.Contains(usualView, name)) {
			fields[name] = field
		}
	}
	return fields
}

func ofField(field reflect.StructField, levels int) *Schema {
	schema := ofType(field.Type, levels)
	if enum := field.Tag.Get("enum"); enum != "" {
		schema.Enum = strings.Split(enum, ",")
	}
	return schema
}

// ofType opens so many levels of objects.
func ofType(t reflect.Type, levels int) *Schema {
	switch t.Kind() {
	case reflect.Pointer:
		return ofType(t.Elem(), levels)
	case reflect.Bool:
		return &Schema{Type: "boolean"}
	case reflect.String:
		return &Schema{Type: "string"}
	case reflect.Int, reflect.Int64:
		return &Schema{Type: "integer"}
	case reflect.Float64:
		return &Schema{Type: "number"}
	case reflect.Slice:
		if t.Elem() == reflect.TypeFor[api.Step]() {
			kinds := strings.Join(slices.Sorted(maps.Keys(fieldsOf(t.Elem()))), " ")
			return &Schema{Type: "array", Items: &Schema{Type: "object"}, Description: `As {"click": "#go"} or {"wait_ms": 500}. Keys: ` + kinds + "."}
		}
		return &Schema{Type: "array", Items: ofType(t.Elem(), levels)}
	}
	object := &Schema{Type: "object"}
	if t.Kind() == reflect.Struct && levels > 0 {
		object.Properties = map[string]*Schema{}
		for name, field := range fieldsOf(t) {
			object.Properties[name] = ofField(field, levels-1)
		}
	}
	return object
}
