package shell

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/catcher-mail/catcher/client"
)

// Report prints a run's report.
type Report struct {
	Connection
	ID       string `arg:"" optional:"" name:"run" help:"The run. Default: CATCHER_RUN."`
	Format   string `env:"-" enum:"text,json,markdown,md" default:"text" help:"text, json, or markdown for a CI summary."`
	JSON     bool   `env:"-" xor:"format" help:"The same as --format=json."`
	Markdown bool   `env:"-" xor:"format" help:"The same as --format=markdown."`
}

func (cmd *Report) Run(console *Console) error {
	return cmd.WithClient(func(c *client.Client) error {
		id := cmp.Or(strings.TrimSpace(cmd.ID), c.Run())
		if id == "" {
			return errors.New("name a run, or set CATCHER_RUN")
		}
		report, err := c.Report(console.Ctx, id)
		if err != nil {
			return err
		}
		render := reportText
		switch {
		case cmd.JSON || cmd.Format == "json":
			return printJSON(console.Stdout, report.JSON)
		case cmd.Markdown || cmd.Format != "text":
			render = reportMarkdown
		}
		_, err = io.WriteString(console.Stdout, render(newReportView(report)))
		return err
	})
}

// reportView is what both layouts show.
type reportView struct {
	title string
	facts []string
	rows  [][]string // a heading, then the failed claims, then the rest; empty if there were no claims
}

func newReportView(report *client.Report) reportView {
	var failed, passed [][]string
	for _, r := range report.Receipts {
		test := r.Test
		if r.Attempt > 1 {
			test = strings.TrimSpace(fmt.Sprintf("%s (attempt %d)", test, r.Attempt))
		}
		row := []string{string(r.Verdict), test, r.Inbox, fmt.Sprintf("%d ms", r.ElapsedMs)}
		if r.Verdict == client.Claimed {
			passed = append(passed, append(row, r.Subject))
		} else {
			failed = append(failed, append(row, r.Explanation))
		}
	}
	view := reportView{title: "Run " + report.ID}
	fact := func(format string, args ...any) { view.facts = append(view.facts, fmt.Sprintf(format, args...)) }
	fact("Claims: %d passed, %d failed", len(passed), len(failed))
	fact("Mails: %d", report.MessageCount)
	if len(passed) > 0 {
		latency := report.LatencyMs
		fact("Latency: p50 %d ms, p95 %d ms, max %d ms", latency.P50, latency.P95, latency.Max)
	}
	if len(report.Unclaimed) > 0 {
		fact("Unclaimed: %s", abbreviateIDs(report.Unclaimed))
	}
	for _, group := range report.Duplicates {
		fact("Duplicates: %s", abbreviateIDs(group))
	}
	for _, late := range report.Late {
		fact("Late: %s, by %d ms", late.MessageID, late.LateByMs)
	}
	if len(report.Receipts) > 0 {
		heading := []string{"Verdict", "Test", "Inbox", "Waited", "Subject or explanation"}
		view.rows = slices.Concat([][]string{heading}, failed, passed)
	}
	return view
}

func abbreviateIDs(ids []string) string {
	const maxShown = 10
	if len(ids) > maxShown {
		return fmt.Sprintf("%s and %d more", strings.Join(ids[:maxShown], ", "), len(ids)-maxShown)
	}
	return strings.Join(ids, ", ")
}

func reportText(view reportView) string {
	var text strings.Builder
	text.WriteString(view.title + "\n" + strings.Join(view.facts, "\n") + "\n")
	if view.rows != nil {
		text.WriteString("\n")
	}
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	for _, row := range view.rows {
		fmt.Fprintln(table, joinCells(row, printable, "\t"))
	}
	_ = table.Flush() // a strings.Builder cannot fail
	return text.String()
}

func reportMarkdown(view reportView) string {
	var text strings.Builder
	text.WriteString("### " + strings.ReplaceAll(view.title, "_", `\_`) + "\n\n")
	for _, fact := range view.facts {
		text.WriteString("- " + fact + "\n")
	}
	for i, row := range view.rows {
		if i == 0 {
			text.WriteString("\n| " + strings.Join(row, " | ") + " |\n")
			text.WriteString(strings.Repeat("|---", len(row)) + "|\n")
		} else {
			text.WriteString("| " + joinCells(row, codeSpan, " | ") + " |\n")
		}
	}
	return text.String()
}

func joinCells(row []string, escape func(string) string, between string) string {
	cells := make([]string, len(row))
	for i, cell := range row {
		cells[i] = escape(cell)
	}
	return strings.Join(cells, between)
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
