package integrate

import (
	"github.com/ripple-graph/ripple/internal/hookrule"
	"github.com/ripple-graph/ripple/internal/intent"
)

// An effect is an event, with the nodes that it concerns.
type effect struct {
	hookrule.Event
	// followUp asks for a task for each use that is left broken, whatever the rules say.
	followUp   bool
	dependents []dependent
}

// A dependent is a node that directly depends on one that has changed.
type dependent struct {
	id string
	// place is the path:line of the use, if that is in code.
	place string
	// broken is set if the commit left a use that no longer fits.
	broken bool
}

func (e effect) onNode() bool { return e.From == "" }

// effectsOf gives an intent's events in the terms of hook rules. An edge that is removed and created
// again is updated.
func effectsOf(events []intent.Event, types intent.EdgeTypes) (effects []effect) {
	removed := map[intent.Edge]int{}
	for _, event := range events {
		if n := event.Node; n != nil {
			e := hookrule.Event{Kind: hookrule.Kind("node_" + event.Kind), ID: n.ID}
			if n.CreatedBy != "" {
				e.Layer, e.Type = n.Layer(), string(n.Type())
			}
			effects = append(effects, effect{Event: e, followUp: event.Props.FollowUp()})
			continue
		}
		edge := *event.Edge
		if i, again := removed[edge]; again {
			effects[i].Kind = hookrule.EdgeUpdated
			continue
		}
		removed[edge] = len(effects)
		upstream, downstream := edge.To, edge.From
		if forward, _ := types.Forward(edge.Type); forward {
			upstream, downstream = downstream, upstream
		}
		e := hookrule.Event{Kind: hookrule.Kind("edge_" + event.Kind), ID: upstream, Type: string(edge.Type), From: edge.From, To: edge.To}
		e.Layer, _ = intent.LayerOf(upstream)
		effects = append(effects, effect{Event: e, dependents: []dependent{{id: downstream}}})
	}
	return effects
}
