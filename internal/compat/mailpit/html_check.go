package mailpit

import (
	"context"
	"net/http"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/catcher-mail/catcher/internal/check/support"
	"github.com/catcher-mail/catcher/internal/compat/wire"
)

type htmlReport struct {
	Warnings  []htmlWarning
	Platforms map[string][]string // the families of clients on each platform
	Total     htmlTotal
}

type percentages struct{ Supported, Partial, Unsupported float64 }

type htmlTotal struct {
	percentages
	Tests, Nodes int
}

type htmlWarning struct {
	Slug, Title, Description, URL, Category, Keywords string
	Tags                                              []string
	Results                                           []clientResult
	NotesByNumber                                     map[string]string
	Score                                             htmlScore
}

type htmlScore struct {
	percentages
	Found int
}

type clientResult struct{ Name, Platform, Family, Version, Support, NoteNumber string }

func (h *handlers) htmlCheck(w http.ResponseWriter, r *http.Request) error {
	m, err := h.find(r, r.PathValue("id"))
	if err != nil {
		return err
	}
	nodes, err := h.countNodes(r.Context(), m.ID)
	if err != nil {
		return err
	}
	found, err := h.checks.Check(r.Context(), m.ID)
	if err != nil {
		return err
	}
	return wire.JSON(w, htmlReportOf(found.ClientSupport, nodes))
}

// countNodes returns the number of elements in a mail's HTML.
func (h *handlers) countNodes(ctx context.Context, id string) (int, error) {
	m, err := h.mails.Open(ctx, id)
	if err != nil {
		return 0, err
	}
	defer m.Close()
	if m.Body.Parsed.HTML == "" {
		return 0, wire.BadRequest("message does not contain HTML")
	}
	return countElements(m.Body.Parsed.HTML), nil
}

// htmlReportOf scores a mail as Mailpit does: by its worst feature, weighted by the share of elements that use it.
func htmlReportOf(found support.ClientSupport, nodes int) htmlReport {
	report := htmlReport{Warnings: []htmlWarning{}, Platforms: map[string][]string{}, Total: htmlTotal{Nodes: nodes}}
	total := &report.Total
	for _, client := range found.Clients {
		platform := platformOf(client.Name)
		report.Platforms[platform] = append(report.Platforms[platform], client.Family)
		total.Tests = max(total.Tests, client.Supported+client.Partial+client.Unsupported)
	}
	for _, feature := range found.Features {
		warning := warningOf(feature)
		report.Warnings = append(report.Warnings, warning)
		share := float64(feature.Uses) / float64(max(nodes, feature.Uses))
		total.Partial = max(total.Partial, warning.Score.Partial*share)
		total.Unsupported = max(total.Unsupported, warning.Score.Unsupported*share)
	}
	total.Partial = min(total.Partial, 100-total.Unsupported)
	total.Supported = 100 - total.Unsupported - total.Partial
	return report
}

func warningOf(feature support.Feature) htmlWarning {
	slug := path.Base(feature.URL)
	category, _, _ := strings.Cut(slug, "-")
	warning := htmlWarning{
		Slug:          slug,
		Title:         feature.Name,
		URL:           feature.URL,
		Category:      category,
		Tags:          []string{},
		NotesByNumber: map[string]string{},
		Results: slices.Concat(
			resultsOf(feature, "no", feature.Unsupported),
			resultsOf(feature, "partial", feature.Partial),
			resultsOf(feature, "yes", feature.Supported),
		),
	}
	for i, note := range feature.Notes {
		warning.NotesByNumber[strconv.Itoa(i+1)] = note.Text
	}
	percent := func(clients []string) float64 { return 100 * float64(len(clients)) / float64(len(warning.Results)) }
	warning.Score.Found = feature.Uses
	warning.Score.Supported = percent(feature.Supported)
	warning.Score.Partial = percent(feature.Partial)
	warning.Score.Unsupported = percent(feature.Unsupported)
	return warning
}

// resultsOf takes the names of clients, such as "Outlook (Windows)".
func resultsOf(feature support.Feature, level string, clients []string) []clientResult {
	var results []clientResult
	for _, name := range clients {
		family, _, _ := strings.Cut(name, " (")
		result := clientResult{Name: name, Family: slugOf(family), Platform: platformOf(name), Support: level}
		note := slices.IndexFunc(feature.Notes, func(n support.Note) bool { return slices.Contains(n.Clients, name) })
		if note >= 0 {
			result.NoteNumber = strconv.Itoa(note + 1)
		}
		results = append(results, result)
	}
	return results
}

func platformOf(client string) string {
	_, platform, _ := strings.Cut(client, " (")
	return slugOf(strings.TrimSuffix(platform, ")"))
}

func slugOf(name string) string { return strings.ReplaceAll(strings.ToLower(name), " ", "-") }
