package shell

import (
	"fmt"
	"strings"
)

// GitHub drops a step's whole summary if it is over 1 MiB, and the step may write more than this report.
const (
	maxMarkdownBytes = 900_000
	maxMarkdownFacts = 100 // so that late and duplicate mails leave room for the table
)

func reportMarkdown(view reportView) string {
	var text strings.Builder
	text.WriteString("### " + strings.ReplaceAll(view.title, "_", `\_`) + "\n\n")
	for i, fact := range view.facts {
		if i == maxMarkdownFacts {
			text.WriteString("- " + leftOut(len(view.facts)-i, "line"))
			break
		}
		text.WriteString("- " + fact + "\n")
	}
	if len(view.rows) == 0 {
		return text.String()
	}

	heading, rows := view.rows[0], view.rows[1:]
	text.WriteString("\n| " + strings.Join(heading, " | ") + " |\n")
	text.WriteString(strings.Repeat("|---", len(heading)) + "|\n")
	for i, row := range rows {
		line := "| " + joinCells(row, codeSpan, " | ") + " |\n"
		if text.Len()+len(line) > maxMarkdownBytes {
			text.WriteString("\n" + leftOut(len(rows)-i, "row"))
			break
		}
		text.WriteString(line)
	}
	return text.String()
}

func leftOut(count int, noun string) string {
	return fmt.Sprintf("Left out for size: %s. `catcher report --format json` has all.\n", plural(count, noun))
}

// codeSpan keeps text as text in a table cell. Backslash escapes would not do: GitHub and GitLab still make links of
// addresses, @names and #numbers. Renderers disagree on a backslash before a pipe, so pipes become a look-alike.
func codeSpan(text string) string {
	text = strings.ReplaceAll(printable(text), "|", "¦")
	text = strings.TrimSpace(text)
	if text == "" {
		return ""
	}
	fence := "`"
	for strings.Contains(text, fence) {
		fence += "`"
	}
	if fence != "`" {
		text = " " + text + " "
	}
	return fence + text + fence
}
