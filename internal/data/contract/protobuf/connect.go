package protobuf

import (
	"strings"

	"github.com/ripple-graph/ripple/internal/data/contract"
	"github.com/ripple-graph/ripple/internal/graph"
	"github.com/ripple-graph/ripple/internal/lang"
)

// A connectCall is a call on a client that Connect makes from a service's descriptor while the program runs.
type connectCall struct {
	From string
	Line int
	// Service is the id of the descriptor.
	Service, Method string
	Input           contract.Type
	Reads           []contract.Read
}

const connectTopic lang.Topic[connectCall] = "protobuf/connect"

func observeConnect(s *lang.Scope, call *lang.Call) {
	if call.Receiver == nil || !strings.HasPrefix(call.Callee.Outside, "@connectrpc/") {
		return
	}
	made := call.Receiver.Call()
	if made == nil || !strings.HasSuffix(made.Name, "Client") || made.Arg(0) == nil || made.Arg(0).Symbol().ID == "" {
		return
	}
	types := contract.NewDescriber(s)
	c := connectCall{From: call.From, Line: call.Line, Service: made.Arg(0).Symbol().ID, Method: call.Name, Input: types.Value(call.From, call.Arg(0))}
	for _, use := range call.Result.Uses() {
		c.Reads = append(c.Reads, contract.Read{From: use.From, Line: use.Line, Path: use.Path})
	}
	connectTopic.Mention(&s.Facts, c)
}

func linkConnect(s *lang.Scope, calls []connectCall) {
	const rule = "Connect client of the service"
	for _, c := range calls {
		method := contract.Origin(s, contract.FileOf(c.Service), graph.Qualified(c.Service)+"."+c.Method)
		if method == "" {
			s.Unresolved(c.Method, c.Line)
			continue
		}
		s.Infer(c.From, graph.Calls, method, c.Line, rule)
		in, _ := contract.At(s, contract.Type{ID: method}, []string{input})
		out, _ := contract.At(s, contract.Type{ID: method}, []string{output})
		contract.Join(s, c.Input, in.Type, rule)
		for _, read := range c.Reads {
			read.Bind(s, []contract.Type{out.Type}, rule)
		}
	}
}
