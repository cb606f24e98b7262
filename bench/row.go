package main

// A row is one line of the table: a job, and how each server does it.
type row struct {
	name   string
	unit   unit
	stored int // mails in the store beforehand; with 0, every round gets a new server
	effect effect

	mailboxes bool // it needs IMAP or POP3, which the servers of other rows keep closed

	catcher, mailpit, inbucket measure // nil where the server cannot do the job
}

// A measure runs one round on one server. It fails if any answer is wrong.
type measure func(s *server) (float64, error)

// effect is what a row does to a filled store. Rows run in this order, so that none skews the next.
type effect int

const (
	reads effect = iota
	adds
	destroys // the store is filled anew for each round
)

type unit struct {
	symbol       string
	moreIsBetter bool
}

var (
	perSecond    = unit{"/s", true}
	percent      = unit{"%", true}
	milliseconds = unit{"ms", false}
	megabytes    = unit{"MB", false}
)
