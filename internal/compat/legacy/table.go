package legacy

// setting is one of Mailpit's or MailHog's settings.
type setting struct {
	// names has its variables in upper case, and its flags without their dashes. Of two variables, the first wins.
	names    string
	isBool   bool                   // as a flag, it takes no value
	isStrict bool                   // a mistyped value is an error, because it must not turn a protection off
	apply    func(*Settings, Value) // nil if catcher does not support the setting
}

// table is applied in order, so of two rows for one of catcher's flags, the later wins. A variable that is not listed
// is unsupported. Flags that mean the same to catcher (--smtp, --pop3, --max-age, --allowed-hosts, --https) need no row.
var table = []setting{
	{names: "MP_SMTP_BIND_ADDR MH_SMTP_BIND_ADDR s smtp-bind-addr", apply: copyTo("smtp")},
	{names: "MH_UI_BIND_ADDR ui-bind-addr", apply: func(s *Settings, v Value) { s.UIAddress = v }},
	{names: "MP_UI_BIND_ADDR MH_API_BIND_ADDR listen l api-bind-addr", apply: copyTo("http")},
	{names: "MP_WEBROOT MH_UI_WEB_PATH webroot ui-web-path", apply: copyTo("base-path")},
	{names: "MP_API_CORS MH_CORS_ORIGIN api-cors cors-origin", apply: copyListTo("allowed-origins")},
	{names: "MP_ALLOWED_HOSTS", apply: copyListTo("allowed-hosts")},
	{names: "MH_HOSTNAME hostname", apply: copyTo("smtp-hostname")},
	{names: "MP_LABEL label", apply: func(s *Settings, v Value) { s.Label = v.Text }},
	{names: "MP_QUIET quiet q", isBool: true, apply: setTo("log-level", "warn")},
	{names: "MP_VERBOSE verbose v", isBool: true, apply: setTo("log-level", "debug")},
	{names: "MP_TAGS_DISABLE tags-disable", apply: setDisabledTags},
	{names: "MP_ENABLE_SPAMASSASSIN enable-spamassassin", apply: setSpamAssassin},

	// Storage.
	{names: "MP_MAX_MESSAGES max m", apply: setMaxMessages},
	{names: "MP_MAX_AGE", apply: copyTo("max-age")},
	{names: "MP_MAX_MESSAGE_SIZE max-message-size", apply: setMaxSize},
	{names: "MH_MAILDIR_PATH maildir-path", apply: func(s *Settings, v Value) { s.maildir = v }},
	{names: "MH_STORAGE storage", apply: setStorage},
	{names: "MP_DATABASE MP_DATA_FILE database d db-file", apply: setDatabase},

	// The HTTP port.
	{names: "MP_UI_AUTH", apply: func(s *Settings, v Value) { s.HTTP.users = v }},
	{
		names: "MP_UI_AUTH_FILE MH_AUTH_FILE ui-auth-file auth-file",
		apply: func(s *Settings, v Value) { s.HTTP.userFile = v },
	},
	{
		names: "MP_UI_TLS_CERT MP_UI_SSL_CERT ui-tls-cert ui-ssl-cert",
		apply: func(s *Settings, v Value) { s.HTTP.cert = v },
	},
	{
		names: "MP_UI_TLS_KEY MP_UI_SSL_KEY ui-tls-key ui-ssl-key",
		apply: func(s *Settings, v Value) { s.HTTP.key = v },
	},

	// Mailpit's route for sending mail.
	{names: "MP_SEND_API_AUTH", apply: func(s *Settings, v Value) { s.Send.users = v }},
	{names: "MP_SEND_API_AUTH_FILE send-api-auth-file", apply: func(s *Settings, v Value) { s.Send.userFile = v }},
	{
		names:  "MP_SEND_API_AUTH_ACCEPT_ANY send-api-auth-accept-any",
		isBool: true,
		apply:  func(s *Settings, _ Value) { s.SendNeedsNoLogin = true },
	},

	// The SMTP port.
	{names: "MP_SMTP_AUTH", apply: func(s *Settings, v Value) { s.SMTP.users = v }},
	{names: "MP_SMTP_AUTH_FILE smtp-auth-file", apply: func(s *Settings, v Value) { s.SMTP.userFile = v }},
	{
		names:  "MP_SMTP_AUTH_ALLOW_INSECURE smtp-auth-allow-insecure",
		isBool: true,
		apply:  func(s *Settings, _ Value) { s.allowInsecureAuth = true },
	},
	{
		names: "MP_SMTP_TLS_CERT MP_SMTP_SSL_CERT smtp-tls-cert smtp-ssl-cert",
		apply: func(s *Settings, v Value) { s.SMTP.cert = v },
	},
	{
		names: "MP_SMTP_TLS_KEY MP_SMTP_SSL_KEY smtp-tls-key smtp-ssl-key",
		apply: func(s *Settings, v Value) { s.SMTP.key = v },
	},
	{
		names:    "MP_SMTP_REQUIRE_STARTTLS MP_SMTP_TLS_REQUIRED smtp-require-starttls smtp-tls-required",
		isBool:   true,
		isStrict: true,
		apply:    func(s *Settings, _ Value) { s.requireStartTLS = true },
	},
	{
		names:    "MP_SMTP_REQUIRE_TLS smtp-require-tls",
		isBool:   true,
		isStrict: true,
		apply:    func(s *Settings, _ Value) { s.requireTLS = true },
	},

	// The POP3 port.
	{names: "MP_POP3_AUTH", apply: func(s *Settings, v Value) { s.POP3.users = v }},
	{names: "MP_POP3_AUTH_FILE pop3-auth-file", apply: func(s *Settings, v Value) { s.POP3.userFile = v }},
	{names: "MP_POP3_TLS_CERT pop3-tls-cert", apply: func(s *Settings, v Value) { s.POP3.cert = v }},
	{names: "MP_POP3_TLS_KEY pop3-tls-key", apply: func(s *Settings, v Value) { s.POP3.key = v }},
	{names: "MP_POP3_BIND_ADDR", apply: func(s *Settings, v Value) { s.pop3Address = v }},

	// catcher always does what these ask for.
	{
		names: `MP_SMTP_AUTH_ACCEPT_ANY MP_DISABLE_VERSION_CHECK MP_SMTP_DISABLE_RDNS MP_DISABLE_HTTP_COMPRESSION
			MP_BLOCK_REMOTE_CSS_AND_FONTS smtp-auth-accept-any disable-version-check smtp-disable-rdns
			disable-http-compression block-remote-css-and-fonts MP_DISABLE_LINK_CHECK_RATE_LIMIT
			disable-link-check-rate-limit`,
		isBool: true,
		apply:  doNothing,
	},
	// The sendmail command reads these.
	{names: "MP_SENDMAIL_SMTP_ADDR MH_SENDMAIL_SMTP_ADDR MP_SENDMAIL_FROM MH_SENDMAIL_FROM", apply: doNothing},

	// Unsupported flags are listed so that they cause a warning, not an error.
	{
		names: `disable-wal disable-auto-vacuum use-message-dates ignore-duplicate-ids allow-internal-http-requests
			allow-untrusted-tls hide-delete-all-button smtp-strict-rfc-headers smtp-ignore-rejected-recipients
			smtp-relay-all enable-chaos tags-title-case tags-username disable-html-check invite-jim`,
		isBool: true,
	},
	{
		names: `compression tenant-id log-file smtp-max-recipients smtp-allowed-recipients
			smtp-relay-config smtp-relay-matching smtp-forward-config chaos-triggers tag t tags-config
			enable-prometheus webhook-url webhook-limit webhook-delay api-host mongo-uri mongo-db mongo-coll
			outgoing-smtp jim-accept jim-disconnect jim-linkspeed-affect jim-linkspeed-max jim-linkspeed-min
			jim-reject-auth jim-reject-recipient jim-reject-sender`,
	},
}
