package main

import (
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"github.com/alecthomas/kong"

	"github.com/catcher-mail/catcher/internal/compat/peer"
	"github.com/catcher-mail/catcher/internal/store"
)

// readPeer takes Mailpit's and MailHog's settings for the commands that stand in for theirs, and gives the arguments
// that are left.
func (into *commands) readPeer(args []string) (rest []string, err error) {
	if len(args) > 0 && !strings.HasPrefix(args[0], "-") && !slices.Contains([]string{"serve", "health", "readyz"}, args[0]) {
		return args, nil
	}
	into.Serve.peer, rest, err = peer.Read(os.Environ(), args)
	into.Health.https = into.Serve.peer.CheckHTTPS || into.Serve.peer.HTTP.HasTLS()
	return rest, err
}

// fromPeer gives a peer's value to a flag that has neither an argument nor its own variable.
func (settings *serveCommand) fromPeer(_ *kong.Context, _ *kong.Path, flag *kong.Flag) (any, error) {
	value, given := settings.peer.Flags[flag.Name]
	if !given || slices.ContainsFunc(flag.Envs, func(name string) bool { return os.Getenv(name) != "" }) {
		return nil, nil
	}
	// It is tried here so that an error names the setting that the user wrote.
	trial := kong.ScanFromTokens(kong.Token{Type: kong.FlagValueToken, Value: value.Text})
	if err := flag.Mapper.Decode(&kong.DecodeContext{Value: flag.Value, Scan: trial}, reflect.New(flag.Target.Type()).Elem()); err != nil {
		return nil, fmt.Errorf("%w (from %s)", err, value.Name)
	}
	settings.peerDB = settings.peerDB || flag.Name == "db"
	return value.Text, nil
}

// peerLogins are the logins that a peer's settings ask for. Each is nil if there is none.
type peerLogins struct {
	smtp, pop3 func(user, password string) bool
	routes     map[string]func(user, password string) bool // see guard.Options.OwnLogins
}

// adoptPeer loads the peer's logins, and warns of the settings that are passed over. --auth wins over all but SMTP's.
func (settings *serveCommand) adoptPeer(log *slog.Logger) (logins peerLogins, err error) {
	asked := settings.peer
	if len(asked.Ignored) > 0 {
		log.Warn("these Mailpit or MailHog settings are ignored; see docs/switching.md", "names", strings.Join(asked.Ignored, " "))
	}
	if logins.smtp, err = asked.SMTP.Login(); err != nil || settings.Auth.check != nil {
		return logins, err
	}
	var send func(user, password string) bool
	var httpErr, pop3Err error
	settings.Auth.check, httpErr = asked.HTTP.Login()
	logins.pop3, pop3Err = asked.POP3.Login()
	send, err = asked.Send.Login()
	if send != nil || asked.SendIsOpen {
		logins.routes = map[string]func(user, password string) bool{"POST /api/v1/send": send}
		if settings.Auth.check == nil {
			logins.routes["POST /v1/messages"] = send // our own way to send must not be a way around it
		}
	}
	return logins, errors.Join(httpErr, pop3Err, err)
}

// openStore opens the database. A volume that a peer has filled belongs to that peer's user, and its service must
// still start: the mail then goes where the image keeps it, or else to a file in the container.
func (settings *serveCommand) openStore(retention store.Retention, log *slog.Logger) (*store.Store, error) {
	db, err := store.Open(settings.DB, retention, log)
	if !errors.Is(err, fs.ErrPermission) || !inContainer() {
		return db, err
	}
	cure := fmt.Sprintf(`add "user: root" to the service, or give the folder to user %d with chown`, os.Getuid())
	if !settings.peerDB {
		return nil, fmt.Errorf("%w; %s", err, cure)
	}
	refused := err
	for _, settings.DB = range []string{containerDB, filepath.Join(os.TempDir(), "catcher.db")} {
		if db, err = store.Open(settings.DB, retention, log); err == nil {
			log.Warn("mail is NOT kept on the volume, which another user owns; "+cure, "using", settings.DB, "error", refused)
			return db, nil
		}
	}
	return nil, fmt.Errorf("%w; %s", refused, cure)
}
