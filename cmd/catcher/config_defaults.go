package main

import (
	"os"
	"path/filepath"
	"runtime"
)

const containerDB = "/data/catcher.db"

func defaultHost() string {
	if inContainer() {
		return "0.0.0.0"
	}
	return "127.0.0.1"
}

func defaultDatabase() string {
	if inContainer() {
		return containerDB
	}
	return filepath.Join(dataFolder(), "catcher", "catcher.db")
}

// dataFolder returns a path under the working directory if the user has no home.
func dataFolder() string {
	if folder := os.Getenv("XDG_DATA_HOME"); filepath.IsAbs(folder) {
		return folder
	}
	if runtime.GOOS == "darwin" || runtime.GOOS == "windows" {
		folder, _ := os.UserConfigDir()
		return folder
	}
	home, _ := os.UserHomeDir()
	return filepath.Join(home, ".local", "share")
}
