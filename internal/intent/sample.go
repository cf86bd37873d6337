package intent

import "github.com/ripple-graph/ripple/internal/graph"

// Sample returns an intent that declares a small pipeline to try queries on. Its nodes point at no
// files, so it is valid in any project.
func Sample() *Intent {
	node := func(id, label, name, summary string) NewNode {
		return NewNode{ID: id, Label: label, Props: Props{NameProp: name, SummaryProp: summary}}
	}
	edge := func(from string, t graph.EdgeType, to string) NewEdge { return NewEdge{Edge: Edge{from, t, to}} }
	return &Intent{
		TaskID:    "sample-pipeline",
		Summary:   "Declare the sample pipeline",
		WorkNotes: "A pipeline to try queries on, such as: ripple impact data:dataset_b. Withdraw this intent or remove its nodes when you are done.",
		NodesToCreate: []NewNode{
			node("module:run_a", "AIRun", "Run A", "A model run that makes the dataset."),
			node("data:dataset_b", "Dataset", "Dataset B", "The output of run A."),
			node("module:tool_c", "Tool", "Tool C", "Turns the dataset into workbook D."),
			node("data:workbook_d", "Excel", "Workbook D", "The output of tool C."),
			node("module:tool_e", "Tool", "Tool E", "Turns the dataset into workbook F."),
			node("data:workbook_f", "Excel", "Workbook F", "The output of tool E."),
			node("module:tool_g", "Tool", "Tool G", "Merges workbooks D and F."),
			node("data:workbook_h", "Excel", "Workbook H", "The merged workbook."),
			node("module:client", "Service", "Client", "Loads workbook H."),
			node("module:server", "Service", "Server", "Loads workbook H."),
		},
		EdgesToCreate: []NewEdge{
			edge("module:run_a", graph.Produces, "data:dataset_b"),
			edge("module:tool_c", graph.Consumes, "data:dataset_b"),
			edge("module:tool_c", graph.Produces, "data:workbook_d"),
			edge("module:tool_e", graph.Consumes, "data:dataset_b"),
			edge("module:tool_e", graph.Produces, "data:workbook_f"),
			edge("module:tool_g", graph.Consumes, "data:workbook_d"),
			edge("module:tool_g", graph.Consumes, "data:workbook_f"),
			edge("module:tool_g", graph.Produces, "data:workbook_h"),
			edge("module:client", graph.Consumes, "data:workbook_h"),
			edge("module:server", graph.Consumes, "data:workbook_h"),
		},
	}
}
