package ledger

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// Choice picks cells. The zero value picks them all.
type Choice struct {
	Subjects []string // ids, files, folders of ids, or globs over ids
	Checks   []string // names in the project file
	Shard    Shard
}

// Shard is one of Count parts of the cells, from 1. Every machine with the same project divides them alike.
type Shard struct{ Index, Count int }

// ParseShard reads I/N.
func ParseShard(text string) (Shard, error) {
	index, count, _ := strings.Cut(text, "/")
	var s Shard
	s.Index, _ = strconv.Atoi(index)
	s.Count, _ = strconv.Atoi(count)
	if s.Index < 1 || s.Index > s.Count {
		return s, mistakef("the shard %q is not I/N with I from 1 to N, such as 2/3", text)
	}
	return s, nil
}

// Partial reports whether the choice may leave cells out.
func (c Choice) Partial() bool { return len(c.Subjects)+len(c.Checks) > 0 || c.Shard.Count > 0 }

func (c Choice) String() string {
	var parts []string
	if len(c.Subjects) > 0 {
		parts = append(parts, firstFew(c.Subjects))
	}
	if len(c.Checks) > 0 {
		parts = append(parts, "only "+firstFew(c.Checks))
	}
	if c.Shard.Count > 0 {
		parts = append(parts, fmt.Sprintf("shard %d/%d", c.Shard.Index, c.Shard.Count))
	}
	return strings.Join(parts, "; ")
}

func (c Choice) cells(status *Status) ([]*Cell, error) {
	for _, name := range c.Checks {
		if !slices.Contains(status.Project.Columns, name) {
			return nil, mistakef("no subject has a check %q; the project has %s", name, strings.Join(status.Project.Columns, ", "))
		}
	}
	chosen := map[*Row]bool{}
	for _, pattern := range c.Subjects {
		rows, err := status.match(pattern)
		if err != nil {
			return nil, err
		}
		for _, row := range rows {
			chosen[row] = true
		}
	}
	var cells []*Cell
	for i, row := range status.Rows {
		for j, cell := range row.Cells {
			// Dealing along diagonals gives every shard its share of the costly checks.
			inShard := c.Shard.Count == 0 || (i+j)%c.Shard.Count == c.Shard.Index-1
			if inShard && (len(c.Subjects) == 0 || chosen[row]) && (len(c.Checks) == 0 || slices.Contains(c.Checks, cell.Check.Name)) {
				cells = append(cells, cell)
			}
		}
	}
	if len(cells) == 0 && c.Partial() && c.Shard.Count == 0 {
		return nil, mistakef("no cell fits the choice (%s); vernier status --json lists each subject's checks", c)
	}
	return cells, nil
}

func (s *Status) match(pattern string) ([]*Row, error) {
	row, err := s.Find(pattern)
	if err == nil {
		return []*Row{row}, nil
	}
	pattern = slashed(pattern)
	if rows := filter(s.Rows, func(r *Row) bool {
		return strings.HasPrefix(r.ID, pattern+"/") || doublestar.MatchUnvalidated(strings.TrimSuffix(pattern, ".html"), r.ID)
	}); len(rows) > 0 {
		return rows, nil
	}
	return nil, err
}

// Find is Row for an id that somebody typed. It also takes the file of a subject, which is what a shell completes.
func (s *Status) Find(id string) (*Row, error) {
	for _, spelling := range []string{id, strings.TrimSuffix(slashed(id), ".html")} {
		if row := s.Row(spelling); row != nil {
			return row, nil
		}
	}
	file, _ := filepath.Abs(id)
	if rows := filter(s.Rows, func(r *Row) bool {
		return r.Subject.File != "" && filepath.Join(s.Project.For(r.Subject).Root, r.Subject.File) == file
	}); len(rows) == 1 {
		return rows[0], nil
	}
	var all, alike []string
	for _, row := range s.Rows {
		all = append(all, row.ID)
		if strings.Contains(strings.ToLower(row.ID), strings.ToLower(id)) {
			alike = append(alike, row.ID)
		}
	}
	if len(alike) > 0 {
		all = alike
	}
	return nil, mistakef("there is no subject %q; the project has %s", id, firstFew(all))
}

// FindRule reads CHECK/RULE, a CHECK, or a RULE that only one of the row's checks has.
func (s *Status) FindRule(row *Row, typed string) (check, rule string, err error) {
	check, rule, whole := strings.Cut(typed, "/")
	if whole || row.Checks[check] != nil {
		return check, rule, nil
	}
	var fitting, needing []string
	for _, cell := range row.Cells {
		if !slices.Contains(s.rulesOf(cell), typed) {
			continue
		}
		fitting = append(fitting, cell.Check.Name+"/"+typed)
		waived := slices.ContainsFunc(cell.Waivers, func(w Waiver) bool { return w.Rule == typed })
		if waived || cell.Current() && (Waiver{Rule: typed}).neededBy(cell) {
			needing = append(needing, cell.Check.Name+"/"+typed)
		}
	}
	if len(needing) == 1 {
		fitting = needing
	}
	switch len(fitting) {
	case 0:
		return "", "", mistakef("%s has no check or known rule %q; write CHECK/RULE, where CHECK is one of %s",
			row.ID, typed, strings.Join(slices.Sorted(maps.Keys(row.Checks)), ", "))
	case 1:
		return s.FindRule(row, fitting[0])
	}
	return "", "", mistakef("several checks have the rule %s; write %s", typed, strings.Join(fitting, " or "))
}

func (r *Row) find(check string) (*Cell, error) {
	if cell := r.Checks[check]; cell != nil {
		return cell, nil
	}
	return nil, mistakef("%s has no check %q; it has %s", r.ID, check, strings.Join(slices.Sorted(maps.Keys(r.Checks)), ", "))
}
