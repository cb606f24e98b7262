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
	ID       string `arg:"" optional:"" name:"run" help:"The run. Default: CATCHER_RUN, or else the CI job's."`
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
	rows  [][]string // a heading, the failed claims and expectations, then the passed claims; or none
}

func newReportView(report *client.Report) reportView {
	passed, failed := claimRows(report.Receipts)
	unmet := unmetRows(report.Expectations)
	view := reportView{title: "Run " + report.ID}
	fact := func(format string, args ...any) { view.facts = append(view.facts, fmt.Sprintf(format, args...)) }
	fact("Claims: %d passed, %d failed", len(passed), len(failed))
	if len(report.Expectations) > 0 {
		fact("Expectations: %d met, %d failed", len(report.Expectations)-len(unmet), len(unmet))
	}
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
	if rows := slices.Concat(failed, unmet, passed); len(rows) > 0 {
		heading := []string{"Verdict", "Test", "Inbox", "Waited", "Subject or explanation"}
		view.rows = slices.Concat([][]string{heading}, rows)
	}
	return view
}

func claimRows(receipts []client.Receipt) (passed, failed [][]string) {
	for _, r := range receipts {
		inbox := cmp.Or(r.InboxID, r.Inbox)
		row := []string{string(r.Verdict), testName(r.Test, r.Attempt), inbox, fmt.Sprintf("%d ms", r.ElapsedMs)}
		if r.Verdict == client.Claimed {
			passed = append(passed, append(row, r.Subject))
		} else {
			failed = append(failed, append(row, r.Explanation))
		}
	}
	return passed, failed
}

func unmetRows(expectations []client.ExpectationRecord) [][]string {
	var rows [][]string
	for _, e := range expectations {
		if e.Verdict == client.Met {
			continue
		}
		inbox := cmp.Or(e.InboxID, e.Inbox)
		waited := fmt.Sprintf("%d ms", e.ElapsedMs)
		rows = append(rows, []string{string(e.Verdict), testName(e.Test, e.Attempt), inbox, waited, e.Explanation})
	}
	return rows
}

func testName(test string, attempt int) string {
	if attempt <= 1 {
		return test
	}
	return strings.TrimSpace(fmt.Sprintf("%s (attempt %d)", test, attempt))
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
