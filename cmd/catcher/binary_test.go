package main

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"flag"
	"io"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"
)

var (
	updateGoldens = flag.Bool("update", false, "write the answers into testdata instead of comparing them")
	otherBinary   = flag.String("binary", "", "run the golden tests against this catcher binary")
)

const testdata = "../../testdata"

// binary is a catcher in a process of its own. Tests reach it only through its ports.
type binary struct {
	*catcher
	addresses map[string]string // by flag name, such as "imap"
}

var listenerInLog = regexp.MustCompile(`(\w+)=(127\.0\.0\.1:\d+)`)

// startBinary runs this test binary as catcher (see TestMain), or the one that -binary names.
func startBinary(t *testing.T, flags ...string) binary {
	t.Helper()
	args := append([]string{"--smtp=127.0.0.1:0", "--http=127.0.0.1:0"}, flags...)
	process := exec.CommandContext(t.Context(), cmp.Or(*otherBinary, os.Args[0]), args...)
	process.Env = append(os.Environ(), "RUN_AS_CATCHER=1")
	stderr, err := process.StderrPipe()
	if err != nil {
		t.Fatal(err)
	}
	if err := process.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = process.Wait() }) // the test's context has killed it

	addresses := map[string]string{}
	for _, match := range listenerInLog.FindAllStringSubmatch(readReadyLine(t, stderr), -1) {
		addresses[match[1]] = match[2]
	}
	go func() { _, _ = io.Copy(io.Discard, stderr) }()
	return binary{&catcher{t: t, url: "http://" + addresses["http"]}, addresses}
}

func readReadyLine(t *testing.T, stderr io.Reader) string {
	t.Helper()
	var earlier []string
	lines := bufio.NewScanner(stderr)
	for lines.Scan() {
		if strings.Contains(lines.Text(), "catcher is ready") {
			return lines.Text()
		}
		earlier = append(earlier, lines.Text())
	}
	t.Fatalf("catcher did not start: %q", earlier)
	return ""
}

func readFile(t *testing.T, path string) string {
	t.Helper()
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

func writeFile(t *testing.T, path, content string) {
	t.Helper()
	if err := os.WriteFile(path, []byte(content), 0o644); err != nil {
		t.Fatal(err)
	}
}

func indentedJSON(t *testing.T, value any) string {
	t.Helper()
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	if err := encoder.Encode(value); err != nil {
		t.Fatal(err)
	}
	return text.String()
}

// compareWithGolden reports the first line that differs. With -update it writes the file instead.
func compareWithGolden(t *testing.T, path, got string) {
	t.Helper()
	if *updateGoldens {
		writeFile(t, path, got)
		return
	}
	const end = "\n(end of file)"
	gotLines := strings.Split(got+end, "\n")
	wantLines := strings.Split(readFile(t, path)+end, "\n")
	for i := range min(len(gotLines), len(wantLines)) {
		if gotLines[i] != wantLines[i] {
			t.Errorf("%s:%d:\n got: %s\nwant: %s", path, i+1, gotLines[i], wantLines[i])
			return
		}
	}
}
