package main

import (
	"log/slog"
	"os"
	"path/filepath"
	"runtime"
	"strconv"

	"github.com/alecthomas/kong"

	"github.com/catcher-mail/catcher/internal/compat/peer"
)

// serveCommand holds the server's settings. Each flag has a variable: --max-size is CATCHER_MAX_SIZE.
type serveCommand struct {
	SMTP address `default:"${host}:1025" help:"Where to take mail, without TLS."`
	HTTP address `default:"${host}:8025" help:"Where to serve the inspector and the API."`
	DB   string  `default:"${db}" help:"The database file, or :memory: to keep nothing after exit."`

	Domain   string     `default:"inbox.example.com" help:"The domain of generated addresses."`
	MaxSize  byteSize   `default:"50MB" help:"The largest mail that is accepted."`
	LogLevel slog.Level `default:"info" help:"debug, info, warn or error."`

	MaxMessages uint32   `group:"Retention (off by default)" placeholder:"N" help:"Keep only the newest N mails."`
	MaxAge      span     `group:"Retention (off by default)" placeholder:"7d" help:"Drop mail that is older than this."`
	MaxDBSize   byteSize `group:"Retention (off by default)" placeholder:"1GB" help:"Drop the oldest mail to keep the database about this small."`

	Auth           credentials `group:"Access" placeholder:"USER:PASSWORD" help:"Ask for this login before any mail is read."`
	AllowedHosts   []string    `group:"Access" placeholder:"NAME" help:"Public host names to answer to, such as mail.example.com or *.example.com."`
	AllowedOrigins []string    `group:"Access" placeholder:"URL" help:"Web pages that may call the API from a browser, such as http://localhost:3000."`
	BasePath       basePath    `group:"Access" default:"/" help:"The path under which a reverse proxy passes requests on."`

	tlsSettings     `group:"TLS"`
	mailboxSettings `group:"IMAP and POP3 (off by default)"`
	checkSettings   `group:"Checks"`
	relaySettings   `group:"Release and forwarding (off by default)"`
	webhookSettings `group:"Webhooks (off by default)"`

	peer   peer.Settings
	peerDB bool // DB came from a peer's setting
}

const containerDB = "/data/catcher.db"

// inContainer is set by the image. It changes only defaults.
func inContainer() bool {
	yes, _ := strconv.ParseBool(os.Getenv("CATCHER_IN_CONTAINER"))
	return yes
}

func defaultHost() string {
	if inContainer() {
		return "0.0.0.0"
	}
	return "127.0.0.1"
}

func defaults() kong.Vars {
	db := filepath.Join(dataFolder(), "catcher", "catcher.db")
	if inContainer() {
		db = containerDB
	}
	return kong.Vars{"host": defaultHost(), "db": db}
}

func dataFolder() string {
	if folder := os.Getenv("XDG_DATA_HOME"); filepath.IsAbs(folder) {
		return folder
	}
	// Without a home both give "", which puts the database under the working directory.
	if runtime.GOOS == "darwin" || runtime.GOOS == "windows" {
		folder, _ := os.UserConfigDir()
		return folder
	}
	home, _ := os.UserHomeDir()
	return filepath.Join(home, ".local", "share")
}
