package spam

import (
	"context"
	"fmt"
	"io"
	"net"
	"strconv"
	"strings"

	"github.com/catcher-mail/catcher/internal/message"
)

// askSpamd speaks the protocol in SpamAssassin's spamd/PROTOCOL. Of its commands, only REPORT has each rule's score.
func askSpamd(ctx context.Context, address string, raw []byte, _ message.Envelope) (Report, error) {
	conn, err := new(net.Dialer).DialContext(ctx, "tcp", address)
	if err != nil {
		return Report{}, err
	}
	defer conn.Close()
	stop := context.AfterFunc(ctx, func() { _ = conn.Close() })
	defer stop()
	request := net.Buffers{fmt.Appendf(nil, "REPORT SPAMC/1.5\r\nContent-length: %d\r\n\r\n", len(raw)), raw}
	if _, err := request.WriteTo(conn); err != nil {
		return Report{}, err
	}
	answer, err := io.ReadAll(io.LimitReader(conn, maxAnswer))
	if err != nil {
		return Report{}, err
	}
	return readSpamd(strings.ToValidUTF8(string(answer), "?"))
}

func readSpamd(answer string) (Report, error) {
	header, body, _ := strings.Cut(answer, "\r\n\r\n")
	status, _, _ := strings.Cut(header, "\r\n")
	_, verdict, _ := strings.Cut(header, "\r\nSpam:")
	var report Report
	var isSpam string
	if _, err := fmt.Sscanf(verdict, " %s ; %f / %f", &isSpam, &report.Score, &report.Threshold); err != nil {
		return Report{}, fmt.Errorf("it answered %.120q", status)
	}
	report.IsSpam = isSpam == "True" || isSpam == "Yes"
	report.Rules = readRules(body)
	return report, nil
}

// readRules reads the report's last table. Above it is a preview of the mail, which may look like anything.
func readRules(report string) []Rule {
	rules := []Rule{}
	start := strings.LastIndex(report, "\n---- ")
	if start < 0 {
		return rules
	}
	const rowIndent = 4 // a description's further lines are indented more than any score
	for line := range strings.Lines(report[start+1:]) {
		words := strings.Fields(line)
		if len(words) == 0 {
			continue
		}
		score, err := strconv.ParseFloat(words[0], 64)
		if err == nil && len(words) > 1 && strings.Index(line, words[0]) < rowIndent {
			rules = append(rules, Rule{words[1], score, strings.Join(words[2:], " ")})
		} else if len(rules) > 0 {
			last := &rules[len(rules)-1]
			last.Description = strings.TrimSpace(last.Description + " " + strings.Join(words, " "))
		}
	}
	return rules
}
