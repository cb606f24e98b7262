// Package spam asks a SpamAssassin or Rspamd server for a mail's score.
package spam

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/catcher-mail/catcher/internal/message"
)

const (
	timeout   = 30 * time.Second
	maxAnswer = 1 << 20
)

// Report is a server's opinion of a mail.
type Report struct {
	Server    string  `json:"server" enum:"SpamAssassin,Rspamd"`
	Score     float64 `json:"score"`
	Threshold float64 `json:"threshold" doc:"The score from which SpamAssassin takes mail for spam, or Rspamd rejects it."`
	IsSpam    bool    `json:"isSpam"`
	Rules     []Rule  `json:"rules" doc:"The highest score first."`
}

// Rule is one of the server's tests that the mail set off.
type Rule struct {
	Name        string  `json:"name"`
	Score       float64 `json:"score"`
	Description string  `json:"description"`
}

// Server is a spam filter. The zero value is none.
type Server struct {
	Name    string // SpamAssassin or Rspamd
	Address string // host and port
	ask     func(ctx context.Context, address string, raw []byte, envelope message.Envelope) (Report, error)
}

// SpamAssassin is the spamd at this host and port.
func SpamAssassin(address string) Server { return Server{"SpamAssassin", address, askSpamd} }

// Rspamd is the Rspamd worker at this host and port.
func Rspamd(address string) Server { return Server{"Rspamd", address, askRspamd} }

// Score sends the mail to the server.
func (s Server) Score(ctx context.Context, raw []byte, envelope message.Envelope) (Report, error) {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	report, err := s.ask(ctx, s.Address, raw, envelope)
	if err != nil {
		return Report{}, cmp.Or(ctx.Err(), err)
	}
	report.Server = s.Name
	slices.SortFunc(report.Rules, func(a, b Rule) int {
		return cmp.Or(cmp.Compare(b.Score, a.Score), cmp.Compare(a.Name, b.Name))
	})
	return report, nil
}
