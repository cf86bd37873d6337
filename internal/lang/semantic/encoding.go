package semantic

import (
	"slices"

	"github.com/ripple-graph/ripple/internal/graph"
	"github.com/ripple-graph/ripple/internal/pack"
)

// encode returns the selected part of the unit of the file at the path.
func (u *Unit) encode(path string, s *selection) []byte {
	var w pack.Writer
	prefix := len(graph.CodeID(path, ""))
	last := int32(0)
	line := func(n int32) {
		if !s.exported {
			step := n - last
			w.Uint(uint64(uint32(step<<1 ^ step>>31)))
			last = n
		}
	}
	w.Bool(s.exported)
	w.Bool(u.Public != nil)
	pack.WriteList(&w, u.Public, w.String)
	w.Int(int(slices.Max(s.decls)))
	for id := range u.Decls {
		if s.decls[id] == 0 {
			continue
		}
		d := &u.Decls[id]
		w.Int(int(d.Kind))
		w.Int(int(d.Traits))
		line(d.Line)
		writeNumbers(&w, s.decls, d.Parent, d.Next)
		writeNumbers(&w, s.exprs, d.Type, d.Context, d.Hint, d.Self)
		w.String(d.Name)
		if d.ID == "" || DeclID(id) == Root {
			w.Bytes(nil)
		} else {
			w.Bytes([]byte(d.ID[prefix:]))
		}
		writeLists(&w, s.exprs, s.values(d), d.Items, d.Bases, d.Decorators)
		writeLists(&w, s.decls, d.Params, d.TypeParams, d.Members)
	}
	w.Int(int(slices.Max(s.exprs)))
	for ref := range u.Exprs {
		if s.exprs[ref] == 0 {
			continue
		}
		x := &u.Exprs[ref]
		w.Int(int(x.Op))
		w.Int(int(x.Marks))
		line(x.Line)
		writeNumbers(&w, s.decls, x.From, x.Decl)
		writeNumbers(&w, s.exprs, x.A, x.B)
		w.String(x.Name)
		writeLists(&w, s.exprs, x.List)
	}
	return w.Record()
}

func writeNumbers[T ~int32](w *pack.Writer, numbers []int32, old ...T) {
	for _, n := range old {
		w.Int(int(numbers[n]))
	}
}

func writeLists[T ~int32](w *pack.Writer, numbers []int32, lists ...[]T) {
	for _, list := range lists {
		w.Int(len(list))
		writeNumbers(w, numbers, list...)
	}
}

// decode reads into the unit, whose memory it reuses, what encode wrote for the file at the path.
func (u *Unit) decode(path string, record []byte) error {
	r := pack.NewReader(record)
	prefix := graph.CodeID(path, "")
	exported, last := r.Bool(), int32(0)
	line := func() int32 {
		if !exported {
			step := uint32(r.Uint())
			last += int32(step>>1) ^ -int32(step&1)
		}
		return last
	}
	restricted := r.Bool()
	if u.Public = pack.ReadList(r, r.String); restricted && u.Public == nil {
		u.Public = []string{}
	}
	var refs slab[Ref]
	var ids slab[DeclID]
	u.Decls = resized(u.Decls, r.Len()+1)
	for id := 1; id < len(u.Decls); id++ {
		d := &u.Decls[id]
		d.Kind, d.Traits, d.Line = Kind(r.Uint()), Trait(r.Uint()), line()
		d.Parent, d.Next, d.Type, d.Context = DeclID(r.Uint()), DeclID(r.Uint()), Ref(r.Uint()), Ref(r.Uint())
		d.Hint, d.Self, d.Name, d.ID = Ref(r.Uint()), Ref(r.Uint()), r.String(), ""
		if qualified := r.Bytes(); len(qualified) > 0 {
			d.ID = prefix + string(qualified)
		}
		d.Values, d.Items, d.Bases, d.Decorators = refs.read(r), refs.read(r), refs.read(r), refs.read(r)
		d.Params, d.TypeParams, d.Members = ids.read(r), ids.read(r), ids.read(r)
	}
	u.Exprs = resized(u.Exprs, r.Len()+1)
	for ref := 1; ref < len(u.Exprs); ref++ {
		x := &u.Exprs[ref]
		x.Op, x.Marks, x.Line = Op(r.Uint()), Mark(r.Uint()), line()
		x.From, x.Decl, x.A, x.B = DeclID(r.Uint()), DeclID(r.Uint()), Ref(r.Uint()), Ref(r.Uint())
		x.Name, x.List = r.String(), refs.read(r)
	}
	if r.Err() != nil {
		return r.Err()
	}
	u.Decls[Root].ID = graph.FileID(path)
	return nil
}

func resized[T any](items []T, n int) []T {
	items = slices.Grow(items[:0], n)[:n]
	clear(items[:1])
	return items
}

// A slab hands out short lists from few allocations.
type slab[T ~int32] []T

func (s *slab[T]) read(r *pack.Reader) []T {
	n := r.Len()
	if n == 0 {
		return nil
	}
	if len(*s) < n {
		*s = make([]T, max(n, 256))
	}
	list := (*s)[:n:n]
	*s = (*s)[n:]
	for i := range list {
		list[i] = T(r.Uint())
	}
	return list
}
