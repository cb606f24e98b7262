package main

import (
	"fmt"
	"math"
	"os"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize"
)

// table renders the medians in Markdown. The first product is catcher, and every ratio is its advantage.
func table(products []*product, results []*result) string {
	var out strings.Builder
	line := func(columns []string) { fmt.Fprintf(&out, "| %s |\n", strings.Join(columns, " | ")) }

	head := []string{"", "unit"}
	for _, p := range products {
		head = append(head, p.name)
	}
	for _, other := range products[1:] {
		head = append(head, "vs "+other.name)
	}
	line(head)
	line(append([]string{"---", "---"}, slices.Repeat([]string{"--:"}, len(head)-2)...))

	for _, r := range results {
		columns := []string{r.row.name, r.row.unit.symbol}
		for _, c := range r.cells {
			columns = append(columns, c.String())
		}
		for _, other := range r.cells[1:] {
			columns = append(columns, advantage(r.row.unit, r.cells[0], other))
		}
		line(columns)
	}
	return out.String()
}

func (c cell) measured() bool { return c.err == nil && len(c.rounds) > 0 }

func (c cell) String() string {
	switch {
	case c.measured():
		return figure(median(c.rounds))
	case c.err != nil:
		return "failed"
	}
	return "-"
}

func advantage(u unit, ours, theirs cell) string {
	if !ours.measured() || !theirs.measured() {
		return "-"
	}
	ratio := median(ours.rounds) / median(theirs.rounds)
	if !u.moreIsBetter {
		ratio = 1 / ratio
	}
	return figure(ratio) + "x"
}

// figure keeps about three digits, which is more than two runs agree on.
func figure(value float64) string {
	if value >= 99.95 {
		return thousands(int(math.Round(value)))
	}
	return strconv.FormatFloat(value, 'g', 3, 64)
}

func thousands(n int) string { return humanize.Comma(int64(n)) }

func median(values []float64) float64 {
	sorted := slices.Sorted(slices.Values(values))
	return (sorted[(len(sorted)-1)/2] + sorted[len(sorted)/2]) / 2
}

func conditions(opts options) string {
	cpu := "unknown CPU"
	info, _ := os.ReadFile("/proc/cpuinfo") // Only Linux has it.
	if model := regexp.MustCompile(`model name\s*: (.+)`).FindSubmatch(info); model != nil {
		cpu = string(model[1])
	}
	return fmt.Sprintf(
		"A ratio above 1x favours catcher. Stored mails, where a row reads or searches: %s. Rounds per median: %d.\n"+
			"Machine: %s, %d cores shared with the load generator, %s/%s, %s.\n",
		thousands(opts.Stored),
		opts.Rounds,
		cpu,
		runtime.NumCPU(),
		runtime.GOOS,
		runtime.GOARCH,
		runtime.Version(),
	)
}
