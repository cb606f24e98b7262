package main

import (
	"context"
	"net/http"
	"os/exec"
)

func inbucketProduct(binary string) *product {
	return &product{
		name:      "Inbucket",
		measureOf: func(r row) measure { return r.inbucket },
		command: func(ctx context.Context, s *server) *exec.Cmd {
			cmd := exec.CommandContext(ctx, binary)
			cmd.Env = []string{
				"INBUCKET_SMTP_ADDR=" + s.smtpAddr,
				"INBUCKET_WEB_ADDR=" + s.httpAddr,
				"INBUCKET_POP3_ADDR=" + s.pop3Addr,
				"INBUCKET_LOGLEVEL=error",
				"INBUCKET_STORAGE_TYPE=memory",
				"INBUCKET_STORAGE_RETENTIONPERIOD=0",
				"INBUCKET_STORAGE_MAILBOXMSGCAP=0",
			}
			return cmd
		},
		readyPath:   inbucketMailbox("nobody"),
		eventPath:   "/api/v2/monitor/messages",
		byRecipient: inbucketMailbox,
		message:     inbucketMessage,
	}
}

func inbucketMailbox(address string) string { return "/api/v1/mailbox/" + address }

func inbucketMessage(address, id string) string { return inbucketMailbox(address) + "/" + id }

// inbucketHandoff needs one request only: the mail is stored by the time of the 250, and "latest" stands for its ID.
func inbucketHandoff(s *server, m *mail) (string, error) {
	address := s.newAddress()
	if err := s.sendOne(address, m); err != nil {
		return "", err
	}
	var message struct{ Body struct{ Text string } }
	_, err := s.http.call(get(inbucketMessage(address, "latest")), http.StatusOK, &message)
	return codeIn(message.Body.Text), err
}
