package main

import (
	"context"
	"net/http"
	"net/url"
	"os/exec"
)

func catcherProduct(binary string) *product {
	return &product{
		name:      "catcher",
		measureOf: func(r row) measure { return r.catcher },
		command: func(ctx context.Context, s *server) *exec.Cmd {
			return exec.CommandContext(ctx, binary, "--smtp", s.smtpAddr, "--http", s.httpAddr, "--db", "mail.db")
		},
		readyPath:   "/healthz",
		eventPath:   "/v1/events",
		byRecipient: func(address string) string { return catcherList("to", address) },
		byWord:      func(word string) string { return catcherList("q", word) },
		message:     func(_, id string) string { return "/v1/messages/" + id },
	}
}

func catcherList(field, value string) string {
	return "/v1/messages?" + field + "=" + url.QueryEscape(value)
}

type inbox struct{ ID, Address string }

type receipt struct{ Verdict, Code string }

func newInbox(s *server) (inbox inbox, err error) {
	_, err = s.http.call(post("/v1/inboxes", object{}), http.StatusCreated, &inbox)
	return inbox, err
}

func catcherHandoff(s *server, m *mail) (string, error) {
	inbox, err := newInbox(s)
	if err != nil {
		return "", err
	}
	if err := s.sendOne(inbox.Address, m); err != nil {
		return "", err
	}
	var claimed receipt
	_, err = s.http.call(post("/v1/claims", object{"inbox": inbox.ID}), http.StatusCreated, &claimed)
	return claimed.Code, err
}
