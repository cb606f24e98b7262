package main

import (
	"errors"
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
		return withContainerAdvice(err)
	}
	log := slog.New(slog.NewTextHandler(console.Stderr, &slog.HandlerOptions{Level: config.LogLevel}))
	limitMemory(log)
	s, err := open(config, log)
	if err != nil {
		return withContainerAdvice(err)
	}
	if startedAsContainerRoot() {
		if err := s.dropRoot(); err != nil {
			return errors.Join(err, s.close())
		}
	}
	return s.run(console.Ctx)
}

// config returns the complete Config: the parsed flags, and the legacy settings that no flag can hold.
func (cmd *serveCommand) config() (*Config, error) {
	config := cmd.Config
	if config.DB == "" {
		config.DB = defaultDatabase()
		config.isDefaultDB = true
	}
	if err := cmd.legacy.fill(&config); err != nil {
		return nil, err
	}
	return &config, nil
}
