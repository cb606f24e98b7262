package spam

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"unicode"

	"github.com/catcher-mail/catcher/internal/message"
)

type rspamdAnswer struct {
	Score    *float64        `json:"score"`
	Required float64         `json:"required_score"` // for rejecting
	Action   string          `json:"action"`
	Symbols  map[string]Rule `json:"symbols"`
}

func askRspamd(ctx context.Context, address string, raw []byte, envelope message.Envelope) (Report, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, "http://"+address+"/checkv2", bytes.NewReader(raw))
	if err != nil {
		return Report{}, err
	}
	addAddresses(request.Header, "From", envelope.From)
	addAddresses(request.Header, "Rcpt", envelope.To...)
	// A bare transport takes no proxy from the environment, and follows no redirect.
	response, err := (&http.Transport{DisableKeepAlives: true}).RoundTrip(request)
	if err != nil {
		return Report{}, err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(io.LimitReader(response.Body, maxAnswer))
	if err != nil {
		return Report{}, err
	}
	var answer rspamdAnswer
	if json.Unmarshal(body, &answer) != nil || answer.Score == nil {
		return Report{}, fmt.Errorf("it answered %d %.120q", response.StatusCode, body)
	}
	report := Report{
		Score:     *answer.Score,
		Threshold: answer.Required,
		Rules:     []Rule{},
		IsSpam:    slices.Contains([]string{"add header", "rewrite subject", "reject"}, answer.Action),
	}
	for _, rule := range answer.Symbols {
		report.Rules = append(report.Rules, rule)
	}
	return report, nil
}

func addAddresses(header http.Header, name string, addresses ...string) {
	for _, address := range addresses {
		if address != "" && !strings.ContainsFunc(address, unicode.IsControl) {
			header.Add(name, address)
		}
	}
}
