package report

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/vernier/vernier/client/ledger"
)

// These keep a summary under the 65,536 characters of a comment on GitHub.
const (
	mostTableRows = 30
	longestText   = 250
)

// Markdown is a summary for a pull request.
func Markdown(run *ledger.Run) []byte {
	var md strings.Builder
	status := run.Status
	fmt.Fprintf(&md, "## Vernier: %s\n\n", code(run.Headline()))
	fmt.Fprintf(&md, "**%d** approved + **%d** failing + **%d** unproven = **%s**\n\n",
		status.Stages[ledger.Approved], status.Stages[ledger.Failing], status.Stages[ledger.Unproven], ledger.Count(status.Subjects, "subject"))
	partial := partlyExamined(run.Chosen)
	if len(partial) > 0 {
		fmt.Fprintf(&md, "Something was left unexamined in **%s**.\n\n", ledger.Count(len(partial), "cell"))
	}
	if run.Trouble != nil {
		fmt.Fprintf(&md, "Not everything could run: %s\n\n", code(run.Trouble.Error()))
	}
	writeColumns(&md, status)

	var problems, failing, unproven, excused [][]string
	for _, problem := range status.Problems {
		problems = append(problems, []string{problem.Kind, code(problem.Message), code(problem.Remedy)})
	}
	for _, group := range Groups(run.Chosen) {
		line := []string{code(group.Subject), code(strings.Join(group.Checks, ", ")), group.State.Words(), code(group.Why)}
		switch group.State {
		case ledger.Fail:
			failing = append(failing, line)
		case ledger.Waived:
			excused = append(excused, line)
		case ledger.NoVerdict, ledger.Stale, ledger.NotRun:
			unproven = append(unproven, line)
		}
	}
	for _, row := range run.Rows() {
		if line := []string{code(row.ID), "", "approval", code(row.Why)}; row.Objected() {
			failing = append(failing, line)
		} else if row.Why != "" {
			unproven = append(unproven, line)
		}
	}
	for _, cell := range run.Chosen {
		if cell.Flake != nil && cell.Flake.Flaky {
			excused = append(excused, []string{code(cell.Subject.ID), code(cell.Check.Name), "flaky", cell.Flake.String()})
		}
	}
	heads := []string{"subject", "checks", "state", "why"}
	writeTable(&md, "Problems with the ledger", []string{"kind", "problem", "remedy"}, problems)
	writeCauses(&md, run.Chosen)
	writeTable(&md, "Failing", heads, failing)
	writeTable(&md, "Unproven", heads, unproven)
	writeTable(&md, "Partly examined", heads, partial)
	writeTable(&md, "Waived or flaky", heads, excused)
	return []byte(strings.TrimSuffix(md.String(), "\n"))
}

// partlyExamined lists the cells that hold although something was left out.
func partlyExamined(cells []*ledger.Cell) [][]string {
	var lines [][]string
	for _, cell := range cells {
		if cell.PartlyExamined() {
			lines = append(lines, []string{code(cell.Subject.ID), code(cell.Check.Name), cell.State.Words(), code(cell.Unexamined)})
		}
	}
	return lines
}

// writeColumns counts each check's states.
func writeColumns(md *strings.Builder, status *ledger.Status) {
	counts := map[string]map[ledger.State]int{}
	for _, name := range status.Project.Columns {
		counts[name] = map[ledger.State]int{}
	}
	for cell := range status.AllCells() {
		counts[cell.Check.Name][cell.State]++
	}
	line := func(name string, counts map[ledger.State]int) []string {
		cells, sum := []string{name}, 0
		for _, state := range ledger.States {
			cells, sum = append(cells, fmt.Sprint(counts[state])), sum+counts[state]
		}
		return append(cells, fmt.Sprint(sum))
	}
	heads := []string{"check"}
	for _, state := range ledger.States {
		heads = append(heads, state.Words())
	}
	writeRow(md, append(heads, "cells"))
	writeRow(md, append([]string{"---"}, slices.Repeat([]string{"--:"}, len(heads))...))
	for _, name := range status.Project.Columns {
		writeRow(md, line(code(name), counts[name]))
	}
	writeRow(md, line("**all**", status.Cells))
	md.WriteString("\n")
}

func writeTable(md *strings.Builder, title string, heads []string, rows [][]string) {
	if len(rows) == 0 {
		return
	}
	fmt.Fprintf(md, "### %s\n\n", title)
	writeRow(md, heads)
	writeRow(md, slices.Repeat([]string{"---"}, len(heads)))
	for _, row := range rows[:min(len(rows), mostTableRows)] {
		writeRow(md, row)
	}
	if len(rows) > mostTableRows {
		fmt.Fprintf(md, "\n… and %d more; `vernier status --verbose` lists them all.\n", len(rows)-mostTableRows)
	}
	md.WriteString("\n")
}

func writeRow(md *strings.Builder, cells []string) {
	for _, cell := range cells {
		md.WriteString("| " + strings.ReplaceAll(cell, "|", `\|`) + " ")
	}
	md.WriteString("|\n")
}

var spaceOrControl = regexp.MustCompile(`[\s\p{Cc}\p{Zl}\p{Zp}]+`)

// code sets anybody's text in a code span, the one place where a forge makes no link, mention or markup of it.
func code(text string) string {
	runes := []rune(strings.TrimSpace(spaceOrControl.ReplaceAllString(text, " ")))
	if len(runes) == 0 {
		return ""
	}
	if len(runes) > longestText {
		runes = append(runes[:longestText], '…')
	}
	// Parsers differ on whether a backslash before the escaped bar of a table undoes the escape.
	text = strings.ReplaceAll(string(runes), `\|`, `\ |`)
	fence := "`"
	for strings.Contains(text, fence) {
		fence += "`"
	}
	if len(fence) > 1 {
		text = " " + text + " "
	}
	return fence + text + fence
}
