package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"runtime"
	"slices"
)

// Filling a store takes far longer than a round, so a row that destroys one gets fewer rounds.
const maxDestructiveRounds = 3

// A runner measures rows, and keeps the servers with filled stores that rows share.
type runner struct {
	opts     options
	dir      string
	products []*product
	mails    *generator
	filled   map[storeKey]*server
}

type storeKey struct {
	product   *product
	stored    int
	mailboxes bool
}

// A result holds a cell for each product, in the runner's order.
type result struct {
	row   row
	cells []cell
}

type cell struct {
	rounds []float64
	err    error
}

func newRunner(opts options, dir string, products []*product) *runner {
	return &runner{opts: opts, dir: dir, products: products, mails: newGenerator(), filled: map[storeKey]*server{}}
}

// run measures every row. A failure affects only its own cell.
func (r *runner) run(ctx context.Context, rows []row) ([]*result, error) {
	results := make([]*result, len(rows))
	for i, row := range rows {
		results[i] = &result{row: row, cells: make([]cell, len(r.products))}
	}
	byEffect := func(a, b *result) int { return cmp.Compare(a.row.effect, b.row.effect) }
	var failures []error
	for i, result := range slices.SortedStableFunc(slices.Values(results), byEffect) {
		fmt.Fprintf(os.Stderr, "%d/%d %s\n", i+1, len(rows), result.row.name)
		r.runRow(ctx, result)
		if ctx.Err() != nil {
			return results, context.Cause(ctx)
		}
		for p, cell := range result.cells {
			if cell.err != nil {
				failures = append(failures, fmt.Errorf("%s: %s: %w", result.row.name, r.products[p].name, cell.err))
			}
		}
	}
	return results, errors.Join(failures...)
}

// runRow interleaves the servers' rounds, with another server first each time, so that noise hits all alike.
func (r *runner) runRow(ctx context.Context, result *result) {
	rounds := r.opts.Rounds
	if result.row.effect == destroys {
		rounds = min(rounds, maxDestructiveRounds)
		r.close() // Earlier rows have added more mail to the faster servers' stores.
	}
	for round := range rounds {
		for turn := range r.products {
			p := (round + turn) % len(r.products)
			product, cell := r.products[p], &result.cells[p]
			if product.measureOf(result.row) == nil || cell.err != nil {
				continue
			}
			var value float64
			value, cell.err = r.runRound(ctx, product, result.row)
			cell.rounds = append(cell.rounds, value)
		}
	}
}

func (r *runner) runRound(ctx context.Context, p *product, row row) (float64, error) {
	key := storeKey{p, row.stored * max(p.storeFactor, 1), row.mailboxes}
	s, err := r.take(ctx, key)
	if err != nil {
		return 0, err
	}
	runtime.GC() // Now, rather than on the server's time.
	value, err := p.measureOf(row)(s)
	isReusable := row.stored > 0 && row.effect != destroys
	if err == nil && isReusable {
		err = s.waitUntilIndexed()
	}
	if err != nil || !isReusable {
		s.discard()
		return value, err
	}
	r.filled[key] = s
	return value, nil
}

// take returns an idle server that holds the stored mails.
func (r *runner) take(ctx context.Context, key storeKey) (*server, error) {
	if s := r.filled[key]; s != nil {
		delete(r.filled, key)
		return s, nil
	}
	s, err := newServer(ctx, key.product, r.dir, key.mailboxes)
	if err != nil {
		return nil, err
	}
	s.mails = r.mails
	s.roundTime = r.opts.RoundTime
	s.stored = key.stored
	if err := s.fill(); err != nil {
		s.discard()
		return nil, fmt.Errorf("store %d mails: %w", key.stored, err)
	}
	return s, nil
}

func (r *runner) close() {
	for _, s := range r.filled {
		s.discard()
	}
	clear(r.filled)
}
