package store_test

import (
	"bytes"
	"path/filepath"
	"testing"

	"github.com/ripple-graph/ripple/internal/store"
)

func open(t *testing.T, path string) *store.Store {
	t.Helper()
	s, err := store.Open(path, true)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { s.Close() })
	return s
}

// The store hands out the driver's own slices, so the driver must not use them again.
func TestRecordsOutliveTheirRows(t *testing.T) {
	s := open(t, filepath.Join(t.TempDir(), "index.db"))
	want := map[store.Key][]byte{}
	for key := range store.Key(50) {
		want[key] = bytes.Repeat([]byte{byte(key)}, 1+int(key)*500)
	}
	if err := s.Write(t.Context(), want, false); err != nil {
		t.Fatal(err)
	}
	got := map[store.Key][]byte{}
	if err := s.Each(0, 49, func(key store.Key, value []byte) { got[key] = value }); err != nil {
		t.Fatal(err)
	}
	s.Close()
	for key, value := range want {
		if !bytes.Equal(got[key], value) {
			t.Errorf("record %d has changed", key)
		}
	}
}

func TestReaderKeepsItsState(t *testing.T) {
	path := filepath.Join(t.TempDir(), "a #b?c%20.db")
	writer := open(t, path)
	write := func(value string) {
		if err := writer.Write(t.Context(), map[store.Key][]byte{1: []byte(value), 2: []byte(value)}, false); err != nil {
			t.Fatal(err)
		}
	}
	write("old")
	reader := open(t, path)
	first, _ := reader.Get(1)
	write("new")
	if second, err := reader.Get(2); string(first) != "old" || string(second) != "old" || err != nil {
		t.Errorf("read %q and then %q (%v), want the old value twice", first, second, err)
	}
}
