package lang

import (
	"bytes"
	"slices"
)

// Contains reports whether the text holds any of the words. Observers ask for dozens that are
// rarely there, so one pass over the text rules most of them out. Text must not change after the first call.
func (f *File) Contains(words ...string) bool {
	if f.trigrams == nil && len(words) > 0 {
		f.trigrams = trigramsOf(f.Text)
	}
	return slices.ContainsFunc(words, func(word string) bool {
		return f.trigrams.mayHold(word) && bytes.Contains(f.Text, []byte(word))
	})
}

// trigrams has a bit for the hash of each run of three bytes in a text.
type trigrams [1 << 10]uint64

func trigramsOf(text []byte) *trigrams {
	t := new(trigrams)
	var run uint32
	for _, b := range text {
		run = run<<8 | uint32(b)
		word, bit := trigramBit(run)
		t[word] |= bit
	}
	return t
}

func (t *trigrams) mayHold(text string) bool {
	var run uint32
	for i := range len(text) {
		run = run<<8 | uint32(text[i])
		if word, bit := trigramBit(run); i >= 2 && t[word]&bit == 0 {
			return false
		}
	}
	return true
}

// trigramBit hashes the low three bytes of a run.
func trigramBit(run uint32) (word uint32, bit uint64) {
	hash := (run << 8) * 0x9e3779b1 >> 16
	return hash / 64, 1 << (hash % 64)
}
