package flagset

import (
	"reflect"
	"slices"
	"strings"

	"github.com/vernier/vernier/client"
	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/client/internal/request"
)

// CheckOption is a field that some checks' requests have beyond Scene and Judging.
type CheckOption struct {
	Name   string // in JSON
	kind   reflect.Type
	enum   string
	Doc    string
	Checks []string // that take it
}

// CheckOptions are read from the request types of the SDK's methods, so a new check has its flags as soon as it has a method.
// An option that two checks describe in different words is listed for each.
func CheckOptions() (options []CheckOption) {
	for method := range reflect.TypeFor[*client.Client]().Methods() {
		const requestAt = 2 // after the receiver and the context
		if method.Type.NumIn() <= requestAt || !reflect.PointerTo(method.Type.In(requestAt)).Implements(reflect.TypeFor[api.CheckRequest]()) {
			continue
		}
		wireType := method.Type.In(requestAt)
		for _, field := range reflect.VisibleFields(wireType) {
			name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
			if outer := wireType.Field(field.Index[0]).Type; name == "" || outer == reflect.TypeFor[api.Scene]() || outer == reflect.TypeFor[api.Judging]() {
				continue
			}
			option := CheckOption{Name: name, kind: field.Type, enum: field.Tag.Get("enum"), Doc: field.Tag.Get("doc")}
			if option.kind.Kind() == reflect.Pointer {
				option.kind = option.kind.Elem()
			}
			at := slices.IndexFunc(options, func(o CheckOption) bool { return o.Name == name && o.Doc == option.Doc })
			if at < 0 {
				at, options = len(options), append(options, option)
			}
			options[at].Checks = append(options[at].Checks, strings.ToLower(method.Name))
		}
	}
	return options
}

// Flag is the flag as it is typed.
func (o CheckOption) Flag() string { return "--" + flagName(o.Name) }

// Argument stands for the flag's value in help.
func (o CheckOption) Argument() string {
	switch kind := o.kind.Kind(); {
	case o.enum != "":
		return strings.ReplaceAll(o.enum, ",", "|")
	case kind == reflect.Bool:
		return ""
	case kind == reflect.Int, kind == reflect.Float64:
		return "number"
	case kind == reflect.String, o.kind == reflect.TypeFor[[]string]():
		return "text"
	}
	return "JSON"
}

// AddCheckOptions adds one flag for each of CheckOptions.
func (f *Request) AddCheckOptions() {
	for _, option := range CheckOptions() {
		usage := "(" + strings.Join(option.Checks, ", ") + ") " + option.Doc
		if earlier := f.set.Lookup(flagName(option.Name)); earlier != nil {
			earlier.Usage += " " + usage
			continue
		}
		switch argument := option.Argument(); {
		case option.enum != "":
			usage += " One of " + strings.ReplaceAll(option.enum, ",", ", ") + "."
		case option.kind.Kind() == reflect.Slice:
			usage += " As `" + argument + "`; repeatable."
		case argument == "JSON":
			usage += " As `JSON`."
		}
		f.addCheckOption(option, usage)
	}
}

func (f *Request) addCheckOption(option CheckOption, usage string) {
	switch name := option.Name; option.kind.Kind() {
	case reflect.Bool:
		Field(f, f.set.Bool, name, usage)
	case reflect.Int:
		Field(f, f.set.Int, name, usage)
	case reflect.Float64:
		Field(f, f.set.Float64, name, usage)
	case reflect.String:
		Field(f, f.set.String, name, usage)
	default:
		f.repeated(flagName(name), usage, func(r request.Options, argument string) (request.Options, error) {
			if option.kind.Kind() != reflect.Slice {
				value, err := f.readJSON(argument)
				return r.With(name, value), err
			}
			return f.appendItem(r, name, option.kind.Elem(), argument)
		})
	}
}
