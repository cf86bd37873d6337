// Package pack encodes the index's records as varints with a table of distinct strings.
//
// Equal input gives equal bytes, so records compare without decoding, and a Reader copies
// nothing. The format is private to the index, which is rebuilt whenever the program changes.
package pack

import (
	"encoding/binary"
	"errors"
	"sync"
	"unsafe"
)

// ErrMalformed reports bytes that no Writer produced.
var ErrMalformed = errors.New("malformed record")

// A Writer builds one record. The zero value is ready.
type Writer struct {
	body    []byte
	text    []byte
	lengths []byte
	numbers map[string]int
}

// Uint appends an unsigned integer.
func (w *Writer) Uint(n uint64) { w.body = binary.AppendUvarint(w.body, n) }

// Int appends an integer, in the fewest bytes when it is small and not negative.
func (w *Writer) Int(n int) { w.Uint(uint64(n)) }

// Bool appends a flag.
func (w *Writer) Bool(b bool) {
	if b {
		w.Uint(1)
	} else {
		w.Uint(0)
	}
}

// Bytes appends a byte string that is not worth sharing.
func (w *Writer) Bytes(b []byte) {
	w.Int(len(b))
	w.body = append(w.body, b...)
}

// String appends a string; each distinct one is stored once.
func (w *Writer) String(s string) {
	if s == "" {
		w.Int(0)
		return
	}
	n, seen := w.numbers[s]
	if !seen {
		if w.numbers == nil {
			w.numbers = map[string]int{}
		}
		n = len(w.numbers) + 1
		w.numbers[s] = n
		w.text = append(w.text, s...)
		w.lengths = binary.AppendUvarint(w.lengths, uint64(len(s)))
	}
	w.Int(n)
}

// Record returns what was written.
func (w *Writer) Record() []byte {
	out := make([]byte, 0, 2*binary.MaxVarintLen32+len(w.text)+len(w.lengths)+len(w.body))
	out = binary.AppendUvarint(out, uint64(len(w.text)))
	out = append(out, w.text...)
	out = binary.AppendUvarint(out, uint64(len(w.numbers)))
	out = append(out, w.lengths...)
	return append(out, w.body...)
}

var spareWriters = sync.Pool{New: func() any { return new(Writer) }}

// Build returns the record that write makes. For a large one it is cheaper than a new Writer.
func Build(write func(w *Writer)) []byte {
	w, _ := spareWriters.Get().(*Writer)
	write(w)
	record := w.Record()
	clear(w.numbers)
	*w = Writer{w.body[:0], w.text[:0], w.lengths[:0], w.numbers}
	spareWriters.Put(w)
	return record
}

// A Reader reads a record's values in the order of their writing.
// After a fault it returns zero values, and Err reports the fault.
type Reader struct {
	rest    []byte
	strings []string
	err     error
}

// NewReader returns a Reader of the record. An empty record reads as zero values.
// What it reads shares the record's memory, which must never change.
func NewReader(record []byte) *Reader {
	r := &Reader{rest: record}
	table := r.Bytes()
	text := unsafe.String(unsafe.SliceData(table), len(table))
	r.strings = make([]string, r.Len()+1)
	for i := 1; i < len(r.strings); i++ {
		n := r.Uint()
		if n > uint64(len(text)) {
			r.fail()
			break
		}
		r.strings[i], text = text[:n], text[n:]
	}
	return r
}

// Uint reads an unsigned integer.
func (r *Reader) Uint() uint64 {
	if len(r.rest) > 0 && r.rest[0] < 0x80 {
		n := r.rest[0]
		r.rest = r.rest[1:]
		return uint64(n)
	}
	n, size := binary.Uvarint(r.rest)
	if size <= 0 {
		r.fail()
		return 0
	}
	r.rest = r.rest[size:]
	return n
}

// Int reads an integer.
func (r *Reader) Int() int { return int(r.Uint()) }

// Len reads the length of a list whose items take at least a byte each, so it is safe to allocate.
func (r *Reader) Len() int {
	n := r.Uint()
	if n > uint64(len(r.rest)) {
		r.fail()
		return 0
	}
	return int(n)
}

// Bool reads a flag.
func (r *Reader) Bool() bool { return r.Uint() != 0 }

// Bytes reads a byte string, which shares the record's memory.
func (r *Reader) Bytes() []byte {
	n := r.Len()
	b := r.rest[:n:n]
	r.rest = r.rest[n:]
	return b
}

// String reads a string.
func (r *Reader) String() string {
	n := r.Uint()
	if n >= uint64(len(r.strings)) {
		r.fail()
		return ""
	}
	return r.strings[n]
}

// Left returns how many bytes are still to read.
func (r *Reader) Left() int { return len(r.rest) }

// At returns a Reader that goes on from where this one will have that many bytes left.
func (r *Reader) At(left int) Reader {
	return Reader{rest: r.rest[len(r.rest)-left:], strings: r.strings}
}

// Err returns ErrMalformed if any read went wrong.
func (r *Reader) Err() error { return r.err }

func (r *Reader) fail() { r.rest, r.err = nil, ErrMalformed }

// WriteList appends the items, each by write.
func WriteList[T any](w *Writer, items []T, write func(T)) {
	w.Int(len(items))
	for _, item := range items {
		write(item)
	}
}

// ReadList reads what WriteList wrote. An empty list is nil.
func ReadList[T any](r *Reader, read func() T) []T {
	n := r.Len()
	if n == 0 {
		return nil
	}
	items := make([]T, n)
	for i := range items {
		items[i] = read()
	}
	return items
}
