package client

import (
	"context"
	"fmt"
	"io"
	"net/http"
)

const sqliteMediaType = "application/vnd.sqlite3"

// Backup writes a consistent copy of catcher's database, which catcher --db FILE opens. It holds every mail, with its
// codes and links. Only the context limits how long it takes. After an error, what was written is not a whole copy.
func (c *Client) Backup(ctx context.Context, w io.Writer) error {
	request, err := c.newRequest(ctx, call{method: http.MethodGet, path: fixedPath("/v1/backup")}, "", 0)
	if err != nil {
		return err
	}
	got, err := c.http.Do(request)
	if ctx.Err() != nil && err != nil {
		return context.Cause(ctx)
	}
	if err != nil {
		return &UnreachableError{URL: c.url, Err: withoutURL(err)}
	}
	defer got.Body.Close()
	if got.StatusCode != http.StatusOK || got.Header.Get("Content-Type") != sqliteMediaType {
		const longestProblem = 1 << 16
		body, _ := io.ReadAll(io.LimitReader(got.Body, longestProblem)) // a partial body is reported as not catcher's
		return c.refusedError(response{status: got.StatusCode, body: body})
	}
	if _, err := io.Copy(w, got.Body); err != nil {
		return fmt.Errorf("copy the backup: %w", err)
	}
	return nil
}
