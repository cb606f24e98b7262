package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strconv"
	"syscall"
)

// nobody is the user and the group that own /data in the image.
const nobody = 65534

// inContainer reports whether catcher runs in its image, which has other defaults.
func inContainer() bool {
	yes, _ := strconv.ParseBool(os.Getenv("CATCHER_IN_CONTAINER"))
	return yes
}

func startedAsContainerRoot() bool {
	return inContainer() && os.Getuid() == 0
}

// withContainerAdvice adds what to change in the container's settings, if that can cure a failed start.
func withContainerAdvice(err error) error {
	switch {
	case !inContainer():
		return err
	case errors.Is(err, syscall.EROFS):
		return fmt.Errorf("%w. Mount a writable volume at that folder, or use --db :memory: to keep no mail", err)
	case !errors.Is(err, fs.ErrPermission):
		return err
	case os.Getuid() == 0:
		return fmt.Errorf(`%w. Root has no special rights to that file, so run the container as its owner, such as "user: %d"`,
			err, nobody)
	default:
		return fmt.Errorf(`%w. Give user %d access with chown or chmod, or start the container as root with no "user" setting`,
			err, os.Getuid())
	}
}

// announceInContainer tells the health check and the container's starter that the server is ready.
func (s *server) announceInContainer(url string) {
	writeURLFile(url)
	// Testcontainers and Quarkus wait for these words: the first are Mailpit's, the second MailHog's.
	s.log.Info("[http] accessible via " + url + "/")
	s.log.Info("Serving under " + url + "/")
}
