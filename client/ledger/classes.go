package ledger

import (
	"encoding/json"
	"slices"

	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/client/internal/canonical"
)

// classOption is the one that names a class.
const classOption = "class"

// sizeBands are a project's own classes: limits by rule, under a name.
type sizeBands map[string]map[string]api.Limit

func readClasses(list field) (sizeBands, error) {
	const example = "icon: {height: {min: 20, max: 40}}"
	fields, err := list.fields(example)
	if err != nil {
		return nil, err
	}
	bands := sizeBands{}
	for _, f := range fields {
		if slices.Contains([]string{api.ClassWide, api.ClassExpands, api.ClassFullCanvas}, f.key) {
			return nil, mistakeAt(f.line, "%s is one of Vernier's own classes; choose another name", f.key)
		}
		value, err := plainValue(f)
		if err != nil {
			return nil, err
		}
		var band map[string]api.Limit
		if decodeStrictly(value, &band) != nil || len(band) == 0 {
			return nil, mistakeAt(f.line, "the class %s must give rules a min and a max, as in %s", f.key, example)
		}
		bands[f.key] = band
	}
	return bands, nil
}

// resolve puts limits in the place of a project's class, so that a change to the class expires results and meets the ratchet.
// A check that has no size band loses the class, and a subject's own limits stay on top.
func (bands sizeBands) resolve(check *Check) {
	options := decodeObject(check.Options)
	name, _ := options[classOption].(string)
	band, isOwn := bands[name]
	if !isOwn {
		return
	}
	delete(options, classOption)
	if request, hasBand := api.NewCheckRequest(check.Kind).(api.Banded); hasBand {
		limits, _ := json.Marshal(request.LimitsOfBand(band)) // numbers that were decoded can be encoded
		options = overlaid(object{"limits": decodeObject(limits)}, options)
	}
	check.Options = canonical.JSON(options)
}
