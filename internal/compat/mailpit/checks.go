package mailpit

import (
	"net/http"

	"github.com/catcher-mail/catcher/internal/check/links"
	"github.com/catcher-mail/catcher/internal/compat/wire"
)

type linkReport struct {
	Errors int
	Links  []linkResult
}

type linkResult struct {
	URL, Status string
	StatusCode  int
}

// linkCheck counts a link that was not opened as an error. Mailpit's report has no other way to say that it may be broken.
func (h *handlers) linkCheck(w http.ResponseWriter, r *http.Request) error {
	m, err := h.find(r, r.PathValue("id"))
	if err != nil {
		return err
	}
	found, err := h.checks.CheckLinks(r.Context(), m.ID, links.Options{})
	if err != nil {
		return err
	}
	report := linkReport{Errors: found.Broken + found.Skipped, Links: []linkResult{}}
	for _, link := range found.Links {
		result := linkResult{URL: link.URL, StatusCode: link.Status, Status: link.Detail}
		if link.Status != 0 && link.Outcome != links.Skipped {
			result.Status = http.StatusText(link.Status)
		}
		report.Links = append(report.Links, result)
	}
	return wire.JSON(w, report)
}

type spamReport struct {
	IsSpam bool
	Error  string // always empty: a failure is an error response, so that it cannot pass as "not spam"
	Score  float64
	Rules  []spamRule
}

type spamRule struct {
	Name        string
	Score       float64
	Description string
}

func (h *handlers) spamCheck(w http.ResponseWriter, r *http.Request) error {
	m, err := h.find(r, r.PathValue("id"))
	if err != nil {
		return err
	}
	found, err := h.checks.CheckSpam(r.Context(), m.ID)
	if err != nil {
		return err
	}
	report := spamReport{IsSpam: found.IsSpam, Score: found.Score, Rules: []spamRule{}}
	for _, rule := range found.Rules {
		report.Rules = append(report.Rules, spamRule(rule))
	}
	return wire.JSON(w, report)
}
