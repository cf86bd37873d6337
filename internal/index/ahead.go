package index

import "sync"

// ReadAhead returns a function that names a node whose edges will soon be asked for. Another goroutine
// then decodes the files that hold them, until stop is called. Meanwhile no other graph of the index may be used.
func (g *Graph) ReadAhead() (expect func(id string), stop func()) {
	const backlog = 1024
	ids, stopped := make(chan string, backlog), make(chan struct{})
	var reading sync.WaitGroup
	reading.Go(func() {
		for {
			select {
			case id := <-ids:
				for _, s := range g.mentioning(id) {
					for range g.shardsAt(s.path) { // the edges' other ends are most often declared there
					}
				}
			case <-stopped:
				return
			}
		}
	})
	expect = func(id string) {
		select {
		case ids <- id:
		default:
		}
	}
	return expect, func() {
		close(stopped)
		reading.Wait()
	}
}
