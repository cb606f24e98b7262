package main

import (
	"log/slog"

	"github.com/catcher-mail/catcher/internal/shell"
)

type serveCommand struct {
	Config // kong fills the fields that are flags

	legacy legacySettings
}

func (cmd *serveCommand) Run(console *shell.Console) error {
	config, err := cmd.config()
	if err != nil {
		return err
	}
	log := slog.New(slog.NewTextHandler(console.Stderr, &slog.HandlerOptions{Level: config.LogLevel}))
	limitMemory(log)
	s, err := open(config, log)
	if err != nil {
		return err
	}
	return s.run(console.Ctx)
}

// config returns the complete Config: the parsed flags, and the legacy settings that no flag can hold.
func (cmd *serveCommand) config() (*Config, error) {
	config := cmd.Config
	if err := cmd.legacy.fill(&config); err != nil {
		return nil, err
	}
	return &config, nil
}
