package ledger

import (
	"maps"
	"slices"
)

// CheckKinds lists the kinds of check in the project around a folder, without opening its ledger.
func CheckKinds(dir string) ([]string, error) {
	dir, err := findProject(dir)
	if err != nil {
		return nil, err
	}
	project, err := ReadProject(dir)
	if err != nil {
		return nil, err
	}
	kinds := map[string]bool{}
	for _, subject := range project.Subjects {
		for _, check := range subject.Checks {
			kinds[check.Kind] = true
		}
	}
	return slices.Sorted(maps.Keys(kinds)), nil
}
