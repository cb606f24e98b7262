package main

import (
	"bufio"
	"bytes"
	"fmt"
	"net/textproto"
	"time"

	"github.com/jhillyerd/enmime/v2"
)

var timesSMTP = unit{"×", false}

// providerRows time a send through each provider's API, as a multiple of an SMTP send of the same mail.
func providerRows() []row {
	var rows []row
	for _, class := range []size{small, medium, large} {
		for _, api := range providerAPIs {
			name := fmt.Sprintf("provider send against SMTP, %s, %s", class.name, api.name)
			rows = append(rows, row{name: name, unit: timesSMTP, catcher: sendAgainstSMTP(api, class)})
		}
	}
	return rows
}

// sendAgainstSMTP takes turns between the two protocols, so that both meet the same load. Each keeps its connection.
func sendAgainstSMTP(api providerAPI, class size) measure {
	return func(s *server) (float64, error) {
		var address string
		if err := reservePorts(&address); err != nil {
			return 0, err
		}
		if err := s.restartWith([]string{"--providers", address}); err != nil {
			return 0, err
		}
		client := newHTTPClient(address)
		defer client.closeIdle()
		conn, err := dialSMTP(s.smtpAddr)
		if err != nil {
			return 0, err
		}
		defer conn.Close()

		var overSMTP, overHTTP []float64
		var last *mail
		for i := range newQuota(2000, s.roundTime).jobs {
			last = s.mails.build(i, class)
			parsed, err := enmime.ReadEnvelope(textproto.NewReader(bufio.NewReader(bytes.NewReader(last.data))).DotReader())
			if err != nil {
				return 0, err
			}
			send := api.request(last, parsed)

			started := time.Now()
			if err := conn.send(last.to, last); err != nil {
				return 0, err
			}
			overSMTP = append(overSMTP, inMilliseconds(time.Since(started)))

			took, err := client.call(send, api.status, nil)
			if err != nil {
				return 0, err
			}
			overHTTP = append(overHTTP, inMilliseconds(took))
		}
		both := query{path: s.byRecipient(last.to), count: 2, subject: last.subject}
		return median(overHTTP) / median(overSMTP), s.expect(both)
	}
}
