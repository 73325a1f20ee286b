// Package checklist holds a Markdown checklist to the commands that its items name as their proof. It is meant for users.
package checklist

import (
	"regexp"
	"strings"
)

// Item is one box of a checklist.
type Item struct {
	Line   int      `json:"line"`
	Text   string   `json:"text"`
	Ticked bool     `json:"ticked"`
	Proofs []string `json:"proofs,omitempty"` // shell commands, all of which must succeed
}

var (
	box          = regexp.MustCompile(`^[\s>]*(?:[-*+]|\d+[.)])\s+\[([ xX]?)\](?:\s+(.*))?$`)
	fence        = regexp.MustCompile("^[\\s>]*(```+|~~~+)[^`]*$")
	proofCommand = regexp.MustCompile("(?i)\\(?[*_]*\\bproof[*_]*:[*_]*\\s*(?:``\\s*(.+?)\\s*``|`([^`]+)`)\\)?|<!--\\s*proof:\\s*(.+?)\\s*-->")
)

// Parse finds the items of a checklist. An item goes on over the indented lines below it. What stands in a
// block of code or in a comment of several lines is no item, and names no proof.
func Parse(markdown string) []Item {
	var items []Item
	open, closer := false, ""
	for i, line := range strings.Split(strings.NewReplacer("\r\n", "\n", "\r", "\n", "\u00a0", " ").Replace(markdown), "\n") {
		if closer != "" {
			if strings.Contains(line, closer) {
				closer = ""
			}
			continue
		}
		if match := fence.FindStringSubmatch(line); match != nil {
			closer = match[1]
			continue
		}
		if strings.HasPrefix(strings.TrimSpace(line), "<!--") && !strings.Contains(line, "-->") {
			closer = "-->"
			continue
		}
		if match := box.FindStringSubmatch(line); match != nil {
			text := strings.TrimRight(proofCommand.ReplaceAllString(match[2], ""), " \t-–—,;:")
			items, open = append(items, Item{Line: i + 1, Text: text, Ticked: strings.EqualFold(match[1], "x")}), true
		} else if line != "" && line[0] != ' ' && line[0] != '\t' {
			open = false
		}
		for _, match := range proofCommand.FindAllStringSubmatch(line, -1) {
			if open {
				last := &items[len(items)-1]
				last.Proofs = append(last.Proofs, match[1]+match[2]+match[3])
			}
		}
	}
	return items
}
