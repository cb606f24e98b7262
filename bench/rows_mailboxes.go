package main

import (
	"fmt"
	"net"
	"net/textproto"
	"slices"
	"strings"
	"time"
)

const (
	allMailUser     = "bench"
	mailboxPassword = "secret"

	// mailpitPOP3Mails is the most that Mailpit shows over POP3, so only there do both servers list the same.
	mailpitPOP3Mails = 100
)

// mailboxSettings open IMAP and POP3. Each server ignores the other's variables.
func mailboxSettings(s *server) []string {
	return []string{
		"CATCHER_IMAP=" + s.imapAddr,
		"CATCHER_POP3=" + s.pop3Addr,
		"MP_POP3_AUTH=" + allMailUser + ":" + mailboxPassword,
	}
}

// mailboxRows each time a whole session, from connecting to the last byte, as a test makes it.
func mailboxRows(stored int) (rows []row) {
	add := func(job string, count int, catcher, mailpit measure) {
		rows = append(rows, row{name: fmt.Sprintf("%s, %s stored", job, thousands(count)),
			unit: milliseconds, stored: count, mailboxes: true, catcher: catcher, mailpit: mailpit})
	}
	for _, count := range slices.Compact([]int{smallStore, stored}) {
		add("IMAP unseen search and fetch, one address", count, timeSessions(imapForAddress), nil)
		add("IMAP unseen search and fetch, all mail", count, timeSessions(imapForAll), nil)
	}
	add("POP3 list", mailpitPOP3Mails, timeSessions(pop3List), timeSessions(pop3List))
	if stored > mailpitPOP3Mails {
		add("POP3 list", stored, timeSessions(pop3List), nil)
	}
	for _, count := range slices.Compact([]int{mailpitPOP3Mails, stored}) {
		add("POP3 retrieve", count, timeSessions(pop3Retrieve), timeSessions(pop3Retrieve))
	}
	return rows
}

func timeSessions(session func(*server) error) measure {
	return func(s *server) (float64, error) {
		return s.medianTime(func() (time.Duration, error) {
			start := time.Now()
			err := session(s)
			return time.Since(start), err
		})
	}
}

func imapForAddress(s *server) error {
	m := s.nextStored()
	return imapSession(s, m.to, 1, m.messageID)
}

func imapForAll(s *server) error { return imapSession(s, allMailUser, s.stored, "</html>") }

// imapSession fetches the newest unseen mail. It peeks, so that every session finds the same.
func imapSession(s *server, user string, wantUnseen int, wantText string) error {
	conn, err := dialText(s.imapAddr)
	if err != nil {
		return err
	}
	defer conn.Close()
	var found string
	for _, command := range []string{"LOGIN " + user + " " + mailboxPassword, "SELECT INBOX", "UID SEARCH UNSEEN"} {
		found, err = imapCommand(conn, command)
		if err != nil {
			return err
		}
	}
	uids := strings.Fields(strings.TrimPrefix(found, "* SEARCH"))
	if len(uids) != wantUnseen {
		return fmt.Errorf("%d mails are unseen, want %d", len(uids), wantUnseen)
	}
	mail, err := imapCommand(conn, "UID FETCH "+uids[len(uids)-1]+" (ENVELOPE BODYSTRUCTURE BODY.PEEK[])")
	if err == nil && !strings.Contains(mail, wantText) {
		return fmt.Errorf("the fetched mail lacks %q", wantText)
	}
	return err
}

func imapCommand(conn *textproto.Conn, command string) (data string, err error) {
	const tag = "~bench "
	var lines []string
	for err = conn.PrintfLine("%s", tag+command); err == nil; {
		var line string
		line, err = conn.ReadLine()
		if strings.HasPrefix(line, tag+"OK") {
			return strings.Join(lines, "\n"), nil
		} else if strings.HasPrefix(line, tag) {
			return "", fmt.Errorf("%s: %s", command, line)
		}
		lines = append(lines, line)
	}
	return "", err
}

func pop3List(s *server) error {
	lines, err := pop3Session(s, "LIST")
	if err == nil && len(lines) != s.stored {
		return fmt.Errorf("LIST has %d mails, want %d", len(lines), s.stored)
	}
	return err
}

func pop3Retrieve(s *server) error {
	lines, err := pop3Session(s, fmt.Sprint("RETR ", 1+s.nextStored().number%min(s.stored, mailpitPOP3Mails)))
	if err == nil && !strings.Contains(strings.Join(lines, "\n"), "</html>") {
		return fmt.Errorf("RETR returned %d lines, which are not a whole mail", len(lines))
	}
	return err
}

// pop3Session logs in, and returns the lines that answer one command.
func pop3Session(s *server, command string) ([]string, error) {
	conn, err := dialText(s.pop3Addr)
	if err != nil {
		return nil, err
	}
	defer conn.Close()
	for _, command := range []string{"USER " + allMailUser, "PASS " + mailboxPassword, command} {
		if err := conn.PrintfLine("%s", command); err != nil {
			return nil, err
		}
		status, err := conn.ReadLine()
		if err != nil {
			return nil, err
		}
		if !strings.HasPrefix(status, "+OK") {
			return nil, fmt.Errorf("%s: %s", command, status)
		}
	}
	return conn.ReadDotLines()
}

// dialText connects, and reads the greeting.
func dialText(address string) (*textproto.Conn, error) {
	socket, err := net.Dial("tcp", address)
	if err != nil {
		return nil, err
	}
	_ = socket.SetDeadline(time.Now().Add(serverTimeout)) // Only a closed socket refuses.
	conn := textproto.NewConn(socket)
	if _, err := conn.ReadLine(); err != nil {
		conn.Close()
		return nil, err
	}
	return conn, nil
}
