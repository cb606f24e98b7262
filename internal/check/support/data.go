package support

import (
	"bytes"
	"compress/gzip"
	_ "embed"
	"encoding/json"
	"sync"
)

// update.py writes this file.
//
//go:embed caniemail.json.gz
var compressed []byte

// Licence is the data's licence, which must be in every copy of it.
//
//go:embed LICENSE.caniemail
var Licence string

type table struct {
	Date     string
	Clients  []Client
	Features map[string]featureTests // by caniemail's slug
}

type featureTests struct {
	Title   string
	Results []string          // for each client: y, a (partly), n or u (unknown), then notes, as in "a #1 #3"
	Notes   map[string]string // by number
}

var caniemail = sync.OnceValue(func() table {
	var t table
	reader, err := gzip.NewReader(bytes.NewReader(compressed))
	if err == nil {
		err = json.NewDecoder(reader).Decode(&t)
	}
	if err != nil {
		panic(err) // the file is built in
	}
	return t
})

func isKnown(slug string) bool {
	_, known := caniemail().Features[slug]
	return known
}
