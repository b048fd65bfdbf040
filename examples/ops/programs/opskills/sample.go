package main

type sampleInput struct {
	table
	Size int `json:"size"`
}

// sample takes evenly spaced rows, so that it spans the table and is the same on every run.
func sample(in sampleInput) (table, error) {
	rows := make([]order, min(in.Size, len(in.Rows)))
	for i := range rows {
		rows[i] = in.Rows[i*len(in.Rows)/len(rows)]
	}
	return table{rows}, nil
}
