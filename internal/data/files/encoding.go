package files

import "github.com/ripple-graph/ripple/internal/pack"

// Acts and signatures are many, so they are packed instead of spelt as JSON.

func (a act) MarshalBinary() ([]byte, error) {
	var w pack.Writer
	w.Int(int(a.Verb))
	w.Int(a.Line)
	for _, text := range [...]string{a.From, a.Callee, a.Speller} {
		w.String(text)
	}
	writeValue(&w, a.Object)
	writeValue(&w, value{Of: a.Values})
	return w.Record(), nil
}

func (a *act) UnmarshalBinary(record []byte) error {
	r := pack.NewReader(record)
	*a = act{Verb: verb(r.Int()), Line: r.Int(), From: r.String(), Callee: r.String(), Speller: r.String(), Object: readValue(r), Values: readValue(r).Of}
	return r.Err()
}

func (s signature) MarshalBinary() ([]byte, error) {
	var w pack.Writer
	writeValue(&w, value{Of: s.Params})
	writeValue(&w, s.Results)
	return w.Record(), nil
}

func (s *signature) UnmarshalBinary(record []byte) error {
	r := pack.NewReader(record)
	*s = signature{Params: readValue(r).Of, Results: readValue(r)}
	return r.Err()
}

func writeValue(w *pack.Writer, v value) {
	w.Int(int(v.Kind))
	w.String(v.Text)
	pack.WriteList(w, v.Of, func(inner value) { writeValue(w, inner) })
}

func readValue(r *pack.Reader) value {
	return value{Kind: kind(r.Int()), Text: r.String(), Of: pack.ReadList(r, func() value { return readValue(r) })}
}
